package dev.loadline.bench.soak;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.bench.soak.Orders.Answer;
import dev.loadline.bench.soak.Orders.Order;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrdersTest {

  @ParameterizedTest
  @CsvSource({
    "APPLIED,   1, false, ,                 true",
    "APPLIED,   2, true,  ,                 true",
    "APPLIED,   1, true,  ,                 false",
    "APPLIED,   2, false, TRIGGER_FAILED,   false",
    "DUPLICATE, 1, true,  ,                 true",
    "DUPLICATE, 1, false, ,                 false",
    "REFUSED,   1, false, ASSERTION_FAILED, true",
    "REFUSED,   1, false, SOURCE_FAILED,    false",
    "REFUSED,   1, false, ,                 false"
  })
  void anOutcomeMustBeOfTheKindThatIsDue(
      Answer due, int sends, boolean duplicate, ErrorCode error, boolean right) {
    Order order = new Order(Command.load("tickets").build(), due);
    ThrowingCallable check = () -> order.check(outcome(duplicate, error), sends);

    if (right) {
      assertThatCode(check).doesNotThrowAnyException();
    } else {
      assertThatThrownBy(check).hasMessageContaining("should have been answered as " + due);
    }
  }

  private static Outcome outcome(boolean duplicate, ErrorCode error) {
    return new Outcome(
        "a",
        error == null ? Outcome.Status.OK : Outcome.Status.FAILED,
        duplicate,
        0,
        1,
        "0:1",
        "0:0",
        Instant.EPOCH,
        null,
        Map.of(),
        null,
        List.of(),
        List.of(),
        error == null ? List.of() : List.of(LoadError.of(error, "it failed")),
        null);
  }
}
