# The jar and the JNI library each carry a checksum of the C source, and jni/load.c refuses a pair that differ.
set(NANOWHEEL_FINGERPRINT_FILE "${CMAKE_CURRENT_BINARY_DIR}/fingerprint.txt" CACHE FILEPATH "Where the jar's copy is put")

file(GLOB fingerprinted CONFIGURE_DEPENDS include/*.h jni/*.[ch] src/*.[ch])
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${fingerprinted})
set(fingerprint "")
foreach(file IN LISTS fingerprinted)
  file(SHA256 ${file} checksum)
  string(SHA256 fingerprint "${fingerprint}${checksum}")
endforeach()

file(WRITE ${NANOWHEEL_FINGERPRINT_FILE} ${fingerprint})
set_source_files_properties(jni/load.c PROPERTIES COMPILE_DEFINITIONS NW_FINGERPRINT="${fingerprint}")
