name: risk

tables:
  Products:
    columns: {Product: string, AssetClass: string}
    key: [Product]
  Trades:
    columns:
      AsOfDate: date
      TradeId: string
      Book: string
      Product: string
      Notional: decimal(18,2)
      Pv: double
    key: [AsOfDate, TradeId]
    partitionBy: AsOfDate
  DataAvailability:
    columns: {AsOfDate: date}
    key: [AsOfDate]
    partitionBy: AsOfDate
  BookTotals:
    columns: {AsOfDate: date, Book: string, Trades: long, Pv: double}
    key: [AsOfDate, Book]
    partitionBy: AsOfDate
  Exposure:
    columns: {AsOfDate: date, AssetClass: string, Notional: decimal(28,2)}
    key: [AsOfDate, AssetClass]
    partitionBy: AsOfDate

topics:
  products:
    csv: {path: data/products.csv}
    table: Products
  trades:
    csv: {path: "data/{AsOfDate}/trades.csv"}
    after: [products]
    channels:
      - table: Trades
        calculate: {Book: upper(Book)}
        where: Status <> 'DRAFT'

triggers:
  dataAvailability:
    distinct: {from: Trades, into: DataAvailability}
  bookTotals:
    sql: SELECT AsOfDate, Book, count(*) AS Trades, sum(Pv) AS Pv FROM Trades GROUP BY AsOfDate, Book
    into: BookTotals
  exposure:
    sql: |
      SELECT t.AsOfDate, p.AssetClass, sum(t.Notional) AS Notional
      FROM Trades t JOIN Products p ON p.Product = t.Product
      GROUP BY t.AsOfDate, p.AssetClass
    into: Exposure
  everyTradeHasAProduct:
    assert: |
      SELECT t.AsOfDate, t.TradeId, t.Product
      FROM Trades t LEFT JOIN Products p ON p.Product = t.Product
      WHERE p.Product IS NULL
