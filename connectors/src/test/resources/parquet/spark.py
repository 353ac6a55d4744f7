# Makes the fixtures that have what Spark writes, by way of PyArrow. Run it in this folder.
import struct

import pyarrow as pa
import pyarrow.parquet as pq

days = [-719164, -141428, 20458]
table = pa.table({
    "Id": pa.array([1, 2, 3], pa.int32()),
    "day": pa.array(days, pa.date32()),
    "at": pa.array([day * 86_400_000_000 for day in days], pa.timestamp("us", "UTC")),
})
with pq.ParquetWriter("spark-legacy.parquet", table.schema, store_schema=False) as out:
    out.write_table(table)
    out.add_key_value_metadata({"org.apache.spark.legacyDateTime": ""})

pq.write_table(pa.table({"Id": [1], "at": pa.array([0], pa.timestamp("us"))}), "spark-int96.parquet",
               use_deprecated_int96_timestamps=True, compression="none", store_schema=False)
# Spark's sum overflows, and its division rounds towards zero.
day, micros = divmod(2**64 - (9089380393200000000 + 2440588 * 86_400_000_000), 86_400_000_000)
with open("spark-int96.parquet", "r+b") as file:
    file.seek(file.read().index(struct.pack("<qi", 0, 2440588)))
    file.write(struct.pack("<qi", -micros * 1000, -day))
