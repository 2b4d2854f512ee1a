package com.example.reminders;

import io.belfry.client.BelfryException;
import java.time.Instant;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/orders/{order}/reminder")
class ReminderController {
  private final Reminders reminders;

  ReminderController(Reminders reminders) {
    this.reminders = reminders;
  }

  @PostMapping
  void schedule(@PathVariable long order, @RequestParam Instant at) {
    reminders.schedule(order, at);
  }

  @PutMapping
  void move(@PathVariable long order, @RequestParam Instant at) {
    reminders.move(order, at);
  }

  @DeleteMapping
  void cancel(@PathVariable long order) {
    reminders.cancel(order);
  }

  @ExceptionHandler
  ProblemDetail refused(BelfryException refusal) {
    HttpStatus status =
        switch (refusal.code()) {
          case INVALID_ARGUMENT -> HttpStatus.BAD_REQUEST;
          case NOT_FOUND -> HttpStatus.NOT_FOUND;
          case ALREADY_EXISTS -> HttpStatus.CONFLICT;
          default -> HttpStatus.SERVICE_UNAVAILABLE;
        };
    return ProblemDetail.forStatusAndDetail(status, refusal.reason());
  }
}
