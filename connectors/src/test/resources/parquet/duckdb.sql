-- Makes the fixtures that DuckDB 2.0 wrote. Run it in this folder.
SET TimeZone = 'UTC';
CREATE TABLE types AS SELECT
  1 AS Id, true AS flag, (-128)::TINYINT AS i8, (-9223372036854775807)::BIGINT AS i64,
  255::UTINYINT AS u8, 4294967295::UINTEGER AS u32, 18446744073709551615::UBIGINT AS u64,
  0.1::FLOAT AS f32, 0.1::DOUBLE AS f64,
  (-12345.67)::DECIMAL(9,2) AS dec32, (-12345678901234.5678)::DECIMAL(18,4) AS dec64,
  '-1234567890123456789012345678.0123456789'::DECIMAL(38,10) AS dec128,
  'Zoë 😀' AS text, '' AS blank, 'sell'::ENUM('buy', 'sell') AS side,
  'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID AS uuid, '\xFF\xFE'::BLOB AS bytes,
  DATE '1969-12-31' AS day, '2026-01-05 17:30:00.123'::TIMESTAMP_MS AS millis,
  TIMESTAMP '1969-12-31 23:59:59.999999' AS micros,
  '2026-01-05 17:30:00.123456789'::TIMESTAMP_NS AS nanos,
  TIMESTAMP '2026-01-05 00:00:00' AS midnight, TIMESTAMP '2026-10-25 02:30:00' AS repeated,
  TIMESTAMPTZ '2026-01-05 17:30:00+01' AS utc,
  [1.5, -2]::DOUBLE[] AS doubles, [0.1]::FLOAT[] AS floats, [1, 2] AS ints,
  []::DOUBLE[] AS empty, [1, NULL]::DOUBLE[] AS holed, ['a'] AS words, [{'a': 1}] AS structs,
  MAP {'a': 1} AS map, INTERVAL 1 DAY AS span, TIME '17:30:00' AS clock,
  {'book': 'rates', 'leg': {'rate': 1.25, 'curve': [0.5, 0.75]}} AS trade;
INSERT INTO types (Id) VALUES (2);
COPY types TO 'types.parquet';
COPY (FROM types LIMIT 0) TO 'no-rows.parquet';
COPY (SELECT 1 AS Id, {'Value': 'inner'} AS wrap, 'outer' AS Value, 'dotted' AS "a.b")
  TO 'names.parquet';
COPY (FROM (VALUES (1, '03/04/2026'), (2, '25/04/2026')) t(Id, Value)) TO 'text-dates.parquet';
CREATE TABLE many AS SELECT i::INT AS Id, CASE WHEN i % 7 > 0 THEN 'v' || i % 10 END AS Value,
  CASE WHEN i % 5 > 0 THEN range(i % 3)::DOUBLE[] END AS list FROM range(1, 5001) t(i);
COPY (FROM many LIMIT 100) TO 'uncompressed.parquet' (COMPRESSION uncompressed);
COPY (FROM many LIMIT 100) TO 'snappy.parquet' (COMPRESSION snappy);
COPY (FROM many LIMIT 100) TO 'gzip.parquet' (COMPRESSION gzip);
COPY (FROM many LIMIT 100) TO 'zstd.parquet' (COMPRESSION zstd);
COPY (FROM many LIMIT 100) TO 'lz4.parquet' (COMPRESSION lz4_raw);
COPY (FROM many LIMIT 100) TO 'brotli.parquet' (COMPRESSION brotli);
COPY many TO 'groups.parquet' (COMPRESSION zstd, PARQUET_VERSION v2, ROW_GROUP_SIZE 2048);
COPY (SELECT i::INT AS Id, i || repeat('x', 2000) AS text FROM range(1000, 6000) t(i))
  TO 'large-groups.parquet' (COMPRESSION zstd, PARQUET_VERSION v1, ROW_GROUP_SIZE 2048);
