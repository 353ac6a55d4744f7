package dev.loadline.it.cli;

import dev.loadline.it.fixture.Program;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The dataset of these tests: sales from files, and prices from commands. */
final class Shop {

  static final String DATASET =
      """
      name: shop
      tables:
        Sales:
          columns: {Day: date, Item: string, Amount: "decimal(18,2)", Note: string}
          key: [Day, Item]
          partitionBy: Day
        Days:
          columns: {Day: date}
          key: [Day]
          partitionBy: Day
        Prices:
          columns: {Item: string, Price: double}
          key: [Item]
      topics:
        sales:
          csv: {path: "data/{Day}/*.csv"}
          table: Sales
          optionalColumns: [Note]
        prices:
          inline: {}
          table: Prices
      triggers:
        days:
          distinct: {from: Sales, into: Days}
      """;

  private Shop() {}

  static Program in(Path folder) {
    Program program = Program.in(folder);
    program.write("loadline.yaml", DATASET);
    return program;
  }

  static String price(String item, double price) {
    return """
    {"operation": "LOAD", "topics": ["prices"], "rows": [{"Item": "%s", "Price": %s}]}\
    """
        .formatted(item, price);
  }

  /** A file of sales with a long note each, so that a few rows fill every buffer. */
  static String manySales(int count) {
    String note = "n".repeat(500);
    return IntStream.range(0, count)
        .mapToObj(item -> "item" + item + ",1," + note)
        .collect(Collectors.joining("\n", "Item,Amount,Note\n", "\n"));
  }
}
