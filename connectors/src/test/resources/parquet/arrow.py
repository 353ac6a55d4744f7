# Makes the fixtures that PyArrow wrote, in forms that DuckDB does not write. Run it in this folder.
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

member = pa.struct([pa.field("size", pa.int32(), nullable=False)])
table = pa.table({
    "Id": pa.array([1, 2], pa.int32()),
    "int96": pa.array([1767634200123456789, None], pa.timestamp("ns")),
    "fixed": pa.array([Decimal("-1.50"), None], pa.decimal128(5, 2)),
    "half": pa.array([1.5, None], pa.float32()).cast(pa.float16()),
    "nothing": pa.array([None, None], pa.null()),
    "lot": pa.array([{"size": 7}, None], member),
})
pq.write_table(table, "arrow.parquet", use_deprecated_int96_timestamps=True,
               data_page_version="2.0", store_schema=False)
pq.write_table(pa.table({"Id": [1], "Value": ["checked"]}), "checksums.parquet",
               compression="none", write_page_checksum=True, write_statistics=False,
               store_schema=False)
