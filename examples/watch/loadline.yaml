name: landing

tables:
  Trades:
    columns: {AsOfDate: date, TradeId: string, Book: string, Pv: "decimal(18,2)"}
    key: [AsOfDate, TradeId]
    partitionBy: AsOfDate

topics:
  trades:
    csv: {path: "inbox/{AsOfDate}/*.csv"}
    table: Trades
    require: {marker: "inbox/{AsOfDate}/_DONE"}

watches:
  inbox:
    topics: [trades]
    waitAfterLastChange: 1s
    deadline: 2h
    archive: archive/

retention:
  oldTrades: {topics: [trades], column: AsOfDate, days: 35, keep: monthEnd}
