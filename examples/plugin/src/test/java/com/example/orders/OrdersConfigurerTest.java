package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Row;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OrdersConfigurerTest {

  private static final LocalDate DAY = LocalDate.of(2026, 1, 5);
  private static final Command LOAD = Command.load("orders", "products").scope("Day", DAY).build();

  @AutoClose
  private final TestLoader loader =
      TestLoader.of(Dataset.named("orders").configure(List.of(new OrdersConfigurer())).build())
          .supply("products", Row.of("Product", "Kettle", "Price", 25));

  @Test
  void ordersArePricedFromProductsOfTheSameOperation() {
    loader.supply("orders", order("A1", "Kettle", 39), order("A2", "Kettle", 40));

    loader.run(LOAD);

    assertThat(loader.query("LargeOrders"))
        .containsExactly(Row.of("Day", DAY, "OrderId", "A2", "Amount", new BigDecimal("1000.00")));
  }

  @Test
  void anUnknownProductLeavesNothingBehind() {
    loader.supply("orders", order("A1", "Teapot", 1));

    Outcome outcome = loader.run(LOAD);

    assertThat(outcome.errors().getFirst().message()).contains("There is no product Teapot");
    assertThat(loader.query("Products")).isEmpty();
  }

  private static Row order(String id, String product, int quantity) {
    return Row.of("OrderId", id, "Product", product, "Quantity", quantity);
  }
}
