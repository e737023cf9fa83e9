set(NANOWHEEL_JDK "" CACHE PATH "A JDK's home; when set, the JNI library is built too")
set(NANOWHEEL_JNI_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" CACHE PATH "Where the JNI library is put")
option(NANOWHEEL_ANY_LIBC "Link the shared libraries so that glibc 2.17 and musl both load them" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -fno-semantic-interposition)
# A new compiler's new warning stops the project's own builds, but not a user's.
if(BUILD_TESTING AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  add_compile_options(-Werror)
endif()

include(CheckIPOSupported)
include(GNUInstallDirs)
if(NOT DEFINED NANOWHEEL_LTO)
  check_ipo_supported(RESULT supported)
  set(NANOWHEEL_LTO ${supported} CACHE BOOL "Optimise the shared libraries across source files in a release build")
endif()

# Everything but pages.c, which tests replace.
file(GLOB sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "/pages\\.c$")
add_library(nanowheel_objects OBJECT ${sources})
target_include_directories(nanowheel_objects PUBLIC include src)

function(nanowheel_library name kind file_name)
  add_library(nanowheel_${name} ${kind} src/pages.c ${ARGN})
  add_library(nanowheel::${name} ALIAS nanowheel_${name})
  set_target_properties(nanowheel_${name} PROPERTIES OUTPUT_NAME ${file_name} EXPORT_NAME ${name})
  target_include_directories(nanowheel_${name} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

# Exports what the map names. With -z now, a missing libc function fails the load and not some later call.
function(nanowheel_link_shared target map)
  set(map ${CMAKE_CURRENT_SOURCE_DIR}/${map})
  target_link_options(${target} PRIVATE -Wl,--version-script=${map} -Wl,-z,now)
  set_target_properties(${target} PROPERTIES
    LINK_DEPENDS ${map} INTERPROCEDURAL_OPTIMIZATION_RELEASE ${NANOWHEEL_LTO})
  if(NANOWHEEL_ANY_LIBC)
    # Linked against no libc, it names none and no symbol version, and binds to the one in the process.
    # Fortified calls and libgcc's choice of atomics would bring in functions that only glibc has.
    target_link_options(${target} PRIVATE -nostdlib)
    target_compile_options(${target} PRIVATE -U_FORTIFY_SOURCE)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
      target_compile_options(${target} PRIVATE -mno-outline-atomics)
    endif()
  endif()
endfunction()

# Plain machine code, which any compiler can link.
nanowheel_library(static STATIC nanowheel $<TARGET_OBJECTS:nanowheel_objects>)

nanowheel_library(shared SHARED nanowheel ${sources})
nanowheel_link_shared(nanowheel_shared nanowheel.map)
set_target_properties(nanowheel_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(NANOWHEEL_JDK)
  include(cmake/fingerprint.cmake)
  file(GLOB glue CONFIGURE_DEPENDS jni/*.c)
  nanowheel_library(jni MODULE nanowheel-jni ${sources} ${glue})
  nanowheel_link_shared(nanowheel_jni jni/jni.map)
  set_target_properties(nanowheel_jni PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${NANOWHEEL_JNI_DIRECTORY})
  target_include_directories(nanowheel_jni PRIVATE src)
  target_include_directories(nanowheel_jni SYSTEM PRIVATE ${NANOWHEEL_JDK}/include ${NANOWHEEL_JDK}/include/linux)
  install(TARGETS nanowheel_jni LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

include(cmake/install.cmake)

if(BUILD_TESTING AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  add_test(NAME the_shared_library_exports_the_header_and_nothing_else
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:nanowheel_shared>
            -P ${CMAKE_CURRENT_SOURCE_DIR}/cmake/check-exports.cmake)
  add_subdirectory(test)
endif()
