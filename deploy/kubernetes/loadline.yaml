name: risk
segments: 8
standbys: 1
dataDir: /var/lib/loadline/data

kafka:
  bootstrap.servers: ${KAFKA}

http:
  host: 0.0.0.0
  advertisedUrl: http://${NODE}.loadline-nodes:8470
  tokens:
    read: ${READ_TOKEN}
    write: ${WRITE_TOKEN}

snapshots:
  folder: /mnt/shared/snapshots
  every: 6h
  keep: 29 # a mistake can be undone for a week

tables:
  Trades:
    columns: {AsOfDate: date, TradeId: string, Book: string, Pv: double}
    key: [AsOfDate, TradeId]
    partitionBy: AsOfDate

topics:
  trades:
    csv: {path: "/mnt/shared/landing/{AsOfDate}/trades*.csv"}
    table: Trades
