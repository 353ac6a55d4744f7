package com.example.orders;

import static dev.loadline.store.ColumnType.DATE;
import static dev.loadline.store.ColumnType.INT;
import static dev.loadline.store.ColumnType.STRING;
import static dev.loadline.store.ColumnType.decimal;

import dev.loadline.connectors.files.CsvSource;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.ChannelContext;
import dev.loadline.processor.dataset.DataLoadConfigurer;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.math.BigDecimal;

/** Products, the orders that are priced from them, and two derived tables. */
public final class OrdersConfigurer implements DataLoadConfigurer {

  @Override
  public void configure(DatasetBuilder dataset) {
    dataset
        .addTable(
            Table.named("Products")
                .column("Product", STRING)
                .column("Price", decimal(10, 2))
                .key("Product")
                .notNull("Price")
                .build())
        .addTable(
            byDay("Orders")
                .column("OrderId", STRING)
                .column("Product", STRING)
                .column("Quantity", INT)
                .column("Amount", decimal(18, 2))
                .key("Day", "OrderId")
                .build())
        .addTable(
            byDay("LargeOrders")
                .column("OrderId", STRING)
                .column("Amount", decimal(18, 2))
                .key("Day", "OrderId")
                .publishChanges()
                .build())
        .addTable(byDay("Days").key("Day").build());

    Source products = CsvSource.at(dataset.folder(), "data/products.csv").build();
    Source orders = CsvSource.at(dataset.folder(), "data/orders-{Day}.csv").build();
    Channel priced = Channel.into("Orders").calculate("Amount", OrdersConfigurer::amount).build();
    dataset
        .addTopic(Topic.named("products", products).into("Products").build())
        .addTopic(Topic.named("orders", orders).channel(priced).build())
        .orderTopicAfterTopic("orders", "products")
        .addTrigger("days", DataOperationTrigger.distinct("Orders", "Days"))
        .addTrigger("largeOrders", new LargeOrders());
  }

  private static Table.Builder byDay(String name) {
    return Table.named(name).column("Day", DATE).partitionBy("Day");
  }

  /** The products that this operation loaded are already there, though nothing is committed yet. */
  private static BigDecimal amount(Row order, ChannelContext context) {
    String name = order.getString("Product");
    Row product =
        context
            .tables()
            .find("Products", name)
            .orElseThrow(() -> new IllegalArgumentException("There is no product " + name));
    return product.getDecimal("Price").multiply(BigDecimal.valueOf(order.getInt("Quantity")));
  }
}
