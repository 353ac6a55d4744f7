# The tables, the topics and two triggers come from the jar in plugins/.
name: orders

triggers:
  largeOrders:
    replace: true
    sql: SELECT Day, OrderId, Amount FROM Orders WHERE Amount >= 100
    into: LargeOrders

projections:
  alerts:
    class: com.example.orders.LargeOrderAlerts
