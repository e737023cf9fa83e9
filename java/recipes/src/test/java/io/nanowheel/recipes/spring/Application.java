package io.nanowheel.recipes.spring;

import io.nanowheel.Timers;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.SchedulingConfigurer;

@SpringBootApplication
@EnableScheduling
public class Application {
    @Bean
    Timers timers() {
        return Timers.builder().name("app").build();
    }

    @Bean
    SchedulingConfigurer scheduling(Timers timers) {
        return tasks -> tasks.setScheduler(timers.newScheduledExecutor());
    }

    @Scheduled(fixedDelay = 100)
    void poll() {
        System.out.println("polling on " + Thread.currentThread().getName());
    }

    public static void main(String[] args) {
        SpringApplication.run(Application.class, args);
        System.out.println("main has ended");
    }
}
