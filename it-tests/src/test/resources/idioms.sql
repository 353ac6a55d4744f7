-- What analysts type, one query a line. Each must give PostgreSQL's rows, in any order unless it has ORDER BY.
-- After <=> stands the same question in PostgreSQL's syntax, and after => part of a refusal.

-- Casts and types
SELECT Id::text, Qty::float8, Amount::int, Day::timestamp FROM Trades
SELECT Id + Qty::numeric / 4 FROM Trades
SELECT Id FROM Trades WHERE Id > 1 AND Day = '2026-01-05'::date
SELECT round(Pv::numeric, 2), round(Amount::numeric, 1) FROM Trades
SELECT sum(Qty)::double precision / count(*) FROM Trades
SELECT CAST(Id AS text), CAST(Amount AS numeric), CAST(Pv AS float8), CAST(Qty AS int8) FROM Trades
SELECT 0.1::real, 16777217::real::float8, CAST(1.5 AS float4)
SELECT '1.50'::numeric, '12'::bigint, 't'::text, 'true'::bool, 3::smallint
SELECT Amount::numeric(10,1), Book::varchar(5) FROM Trades
SELECT (Qty > 10)::int FROM Trades
SELECT Booked::date, Booked::timestamptz, Seen::timestamp FROM Trades
SELECT '2026-01-05 10:00'::timestamp, '2026-01-05 10:00:00+01'::timestamptz, '2026-01-05 10:00:00'::date
SELECT '2026-01-05 10:00:00'::timestamp with time zone, '2026-01-05'::timestamp without time zone
SELECT timestamp '2026-01-05', timestamptz '2026-01-05 10:00:00+02:00', timestamp with time zone '2026-01-05 10:00:00'
SELECT -Id::text::int FROM Trades
SELECT CASE WHEN Id > 2 THEN 1 ELSE 0 END::text, count(*) OVER ()::int FROM Trades
SELECT NULL::int, NULL::numeric, NULL::text
SELECT date(Booked) FROM Trades
SELECT try_cast(Note AS numeric) FROM Trades <=> SELECT NULL FROM Trades

-- Dates and times
SELECT date_trunc('month', Day), date_trunc('week', Booked), date_trunc('hour', Seen) FROM Trades
SELECT date_trunc('quarter', Day)::date AS q, count(*) FROM Trades GROUP BY 1
SELECT date_trunc('YEAR', Booked), sum(Qty) FROM Trades GROUP BY date_trunc('YEAR', Booked)
SELECT date_part('year', Day), date_part('dow', Day), date_part('week', Day), date_part('doy', Day) FROM Trades
SELECT date_part('second', Booked), date_part('epoch', Seen), date_part('milliseconds', Booked), date_part('hour', Day) FROM Trades
SELECT extract(isodow FROM Day), extract(quarter FROM Day) FROM Trades
SELECT to_char(Day, 'YYYY-MM'), to_char(Day, 'yyyymmdd'), to_char(Booked, 'DD/MM/YY HH24:MI:SS.MS') FROM Trades
SELECT to_char(Day, 'Mon YYYY'), to_char(Day, 'Day'), to_char(Day, 'FMMonth FMDDth, YYYY'), to_char(Day, 'DY D ID') FROM Trades
SELECT to_char(Day, 'IYYY-"W"IW'), to_char(Day, 'YYYY"Q"Q WW W DDD'), to_char(Seen, 'HH12:MI am TZ OF US') FROM Trades
SELECT to_char(Amount, '9,999.99'), to_char(Amount, 'FM999,990.00'), to_char(Id, '000'), to_char(Amount, 'FM9999.99') FROM Trades
SELECT to_char(Pv, '990.0%'), to_char(Qty, '9'), to_char(0, '999'), to_char(0, 'FM9.9'), to_char(-5, 'FM$999') FROM Trades
SELECT to_date('05/01/2026', 'DD/MM/YYYY'), to_date('20260105', 'YYYYMMDD'), to_date('5 Feb 26', 'DD Mon YY')
SELECT to_timestamp(1767607200), to_timestamp(1.5), to_timestamp('2026-01-05 01:02 PM', 'YYYY-MM-DD HH12:MI AM')
SELECT make_date(2026, Id, 28) FROM Trades
SELECT Id FROM Trades WHERE Seen < now() + interval '100 years'
SELECT now()::date - current_date
SELECT Seen AT TIME ZONE 'America/New_York', Booked AT TIME ZONE 'Europe/London', Seen AT TIME ZONE 'utc' FROM Trades
SELECT (Booked AT TIME ZONE 'UTC' AT TIME ZONE 'Asia/Tokyo')::date, timezone('CET', Seen), Seen AT TIME ZONE 'UTC+3' FROM Trades
SELECT timestamp '2026-10-25 01:30:00' AT TIME ZONE 'Europe/London', timestamp '2026-03-29 01:30:00' AT TIME ZONE 'Europe/London'
SELECT Day + 1, Day - Id, 7 + Day FROM Trades
SELECT Day - date '2026-01-01', Day - '2025-12-25', max(Day) OVER () - Day FROM Trades
SELECT Id FROM Trades WHERE Day >= current_date - 36500
SELECT Booked + interval '7 days', Booked - interval '1 month', Seen + interval '1 hour 30 minutes' FROM Trades
SELECT Booked + interval '1 year 2 months 3 days 04:05:06', Booked - '1.5 hours'::interval, Booked + interval '2 weeks ago' FROM Trades
SELECT (date_trunc('month', Day) + interval '1 month - 1 day')::date FROM Trades
SELECT Day + interval '12 hours', Booked + Id * interval '1 day' FROM Trades
SELECT Booked + INTERVAL 3 DAYS FROM Trades <=> SELECT Booked + interval '3 days' FROM Trades
SELECT extract(epoch FROM Booked::timestamp(0) - Day), date_part('day', Booked - timestamp '2026-01-01') FROM Trades
SELECT Id FROM Trades WHERE Booked - Day > interval '10 hours'
SELECT (Booked - timestamp '2026-01-06')::text FROM Trades
SELECT Booked - timestamp '2026-01-01' FROM Trades
SELECT sum(Qty) OVER (ORDER BY Day RANGE BETWEEN interval '7 days' PRECEDING AND CURRENT ROW) FROM Trades
SELECT date_bin('15 minutes', Booked, '2026-01-01') FROM Trades
SELECT time_bucket(interval '5 minutes', Booked) FROM Trades <=> SELECT date_bin('5 minutes', Booked, '2000-01-03') FROM Trades
SELECT date_bin('7 hours', Booked, '2031-01-01 00:00:00.000500'), date_bin('1 second', timestamp '1999-12-31 23:59:59.9999', '2000-01-01') FROM Trades
SELECT date_diff('day', Day, '2026-03-01'), datediff('month', '2025-12-31', Day) FROM Trades <=> SELECT '2026-03-01' - Day, extract(month FROM Day) FROM Trades
SELECT strftime(Booked, '%Y-%m-%d %H:%M') FROM Trades <=> SELECT to_char(Booked, 'YYYY-MM-DD HH24:MI') FROM Trades
SELECT age(Day, date '2020-01-01') FROM Trades => No match found for function signature
SELECT Booked::time FROM Trades => The type TIME is not part

-- Quoted dates
SELECT coalesce(Settled, '2099-12-31'), nullif(Day, '2026-01-05') FROM Trades
SELECT CASE WHEN Id > 2 THEN Day ELSE '2026-01-01' END FROM Trades
SELECT greatest(Day, '2026-01-06'), least('2026-01-06', Booked) FROM Trades
SELECT lag(Day, 1, '2000-01-01') OVER (ORDER BY Id) FROM Trades
SELECT Day FROM Trades UNION SELECT '2026-12-31'
SELECT Id FROM Trades WHERE Booked BETWEEN '2026-01-05' AND '2026-01-06 12:00' AND Seen >= '2026-01-05 00:00:00'
SELECT Id FROM Trades WHERE date_trunc('month', Day) = '2026-01-01'
SELECT extract(year FROM '2026-01-05'), last_day('2026-02-03') <=> SELECT 2026, date '2026-02-28'
SELECT timestampdiff(DAY, '2026-01-01', Day), '2026-01-05' + interval '1 day' FROM Trades <=> SELECT Day - '2026-01-01', date '2026-01-06' FROM Trades

-- Text
SELECT substr(Note, 2), substr(Note, 2, 3), substr(Note, 0, 3) FROM Trades
SELECT strpos(Note, 'b'), position('b' IN Note) FROM Trades
SELECT concat_ws('-', Book, Id, Note), concat(Book, ':', Id) FROM Trades
SELECT md5(Book), md5(Id::text || 'é') FROM Trades
SELECT Note ~ '^a', Note !~ 'b$', Note ~* 'ALPHA', Note !~* '^B' FROM Trades
SELECT Id FROM Trades WHERE Note ~ '[[:digit:]]+' AND Book ~ 'E|F'
SELECT initcap(Note), reverse(Note), translate(Note, 'ab ', 'AB'), ascii(Book), chr(64 + Id) FROM Trades
SELECT btrim(Note, 'ab'), ltrim(Note, 'al'), rtrim(Note, '12'), trim(BOTH 'ab' FROM Note), trim(Note, 'a') FROM Trades
SELECT left(Note, -2), right(Note, -2), split_part(Note, ' ', -1) FROM Trades
SELECT regexp_replace(Note, '[aeiou]', '', 'g'), regexp_replace(Note, '(A)(L)', '\2\1$', 'i') FROM Trades
SELECT regexp_substr(Note, '\d+'), regexp_like(Note, 'ALPHA', 'i') FROM Trades
SELECT regexp_extract(Note, '(\d)\d', 1) FROM Trades WHERE Id = 1 <=> SELECT '1'
SELECT len(Note), instr(Note, 'a') FROM Trades <=> SELECT length(Note), strpos(Note, 'a') FROM Trades
SELECT lpad(Id::text, 4, '0'), E'a\tb' FROM Trades
SELECT format('%s-%s', Book, Id) FROM Trades => No match found for function signature
SELECT Note SIMILAR TO 'a%' FROM Trades => SIMILAR TO is not part

-- Numbers and logic
SELECT trunc(Amount), trunc(Amount, 1), trunc(Pv) FROM Trades
SELECT log(100), log(2, 8), log(Qty), pow(2, 10), cbrt(27), pi(), ceiling(Amount) FROM Trades
SELECT log2(8), isnan(Pv) FROM Trades <=> SELECT 3, Pv = 'NaN' FROM Trades
SELECT div(Qty, 3), width_bucket(Amount, 0, 100, 10) FROM Trades
SELECT 100.0 * Qty / sum(Qty) OVER () FROM Trades
SELECT ifnull(Qty, 0), if(Qty > 10, 'big', 'small') FROM Trades <=> SELECT coalesce(Qty, 0), CASE WHEN Qty > 10 THEN 'big' ELSE 'small' END FROM Trades
SELECT Qty ^ 2 FROM Trades => Write POWER(x, y)
SELECT random() => No match found for function signature

-- Aggregates
SELECT median(Qty), median(Amount) FROM Trades <=> SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY Qty), percentile_cont(0.5) WITHIN GROUP (ORDER BY Amount) FROM Trades
SELECT Book, percentile_cont(0.9) WITHIN GROUP (ORDER BY Pv) FROM Trades GROUP BY Book
SELECT percentile_cont(0.3) WITHIN GROUP (ORDER BY Amount DESC) FILTER (WHERE Id > 1) FROM Trades
SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY Day), percentile_disc(0.4) WITHIN GROUP (ORDER BY Book DESC) FROM Trades
SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY Qty), corr(Qty, Pv), array_agg(Id) FROM Trades WHERE Id > 99
SELECT quantile_cont(Pv, 0.25) FROM Trades <=> SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY Pv) FROM Trades
SELECT median(Qty) OVER (PARTITION BY Book) FROM Trades t <=> SELECT (SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY Qty) FROM Trades u WHERE u.Book IS NOT DISTINCT FROM t.Book) FROM Trades t
SELECT mode() WITHIN GROUP (ORDER BY Book), mode() WITHIN GROUP (ORDER BY Day DESC) FROM Trades
SELECT Book, array_agg(Id ORDER BY Id DESC), array_agg(Note ORDER BY Id), array_agg(Day ORDER BY Day) FROM Trades GROUP BY Book
SELECT array_agg(DISTINCT Book ORDER BY Book), array_agg(Amount ORDER BY Id), array_agg(Pv ORDER BY Id) FILTER (WHERE Pv IS NOT NULL) FROM Trades
SELECT (array_agg(Amount ORDER BY Booked DESC))[1], array_to_string(array_agg(Id ORDER BY Id), ', ') FROM Trades
SELECT list(Id ORDER BY Id) FROM Trades <=> SELECT array_agg(Id ORDER BY Id) FROM Trades
SELECT corr(Qty, Pv), covar_pop(Qty, Pv), covar_samp(Qty, Amount), regr_slope(Pv, Qty), regr_intercept(Pv, Qty) FROM Trades
SELECT Book, corr(Qty, Pv) FROM Trades GROUP BY Book
SELECT count_if(Qty > 10), max_by(Id, Amount), mean(Qty) FROM Trades <=> SELECT count(*) FILTER (WHERE Qty > 10), 5, avg(Qty) FROM Trades
SELECT string_agg(DISTINCT Book, ',' ORDER BY Book), string_agg(Id::text, '' ORDER BY Id) FROM Trades
SELECT count(DISTINCT Book), stddev(Pv), bool_or(Qty IS NULL) FROM Trades

-- Clauses
SELECT DISTINCT ON (Book) Book, Id FROM Trades ORDER BY Book, Booked DESC
SELECT DISTINCT ON (t.Book, Day) * FROM Trades t ORDER BY t.Book DESC, Day, Id DESC LIMIT 3
SELECT DISTINCT ON (1) lower(Book) AS b, -Id AS n FROM Trades ORDER BY b, n
SELECT DISTINCT ON (Book) Book, Day, sum(Qty) AS total FROM Trades GROUP BY Book, Day ORDER BY Book, total DESC NULLS LAST
WITH last AS (SELECT DISTINCT ON (Book) Book, Id FROM Trades ORDER BY Book, Id DESC) SELECT sum(Id) FROM last
WITH t AS (SELECT * FROM Trades) SELECT DISTINCT ON (Day) Id FROM t ORDER BY Day, Id DESC
SELECT Book, date_trunc('month', Day) AS m, sum(Qty) + 1 FROM Trades GROUP BY ALL <=> SELECT Book, date_trunc('month', Day), sum(Qty) + 1 FROM Trades GROUP BY 1, 2
SELECT count(*), 'all' FROM Trades GROUP BY ALL <=> SELECT count(*), 'all' FROM Trades
SELECT Book, count(*) FROM Trades GROUP BY ALL HAVING count(*) > 0 ORDER BY ALL DESC <=> SELECT Book, count(*) FROM Trades GROUP BY 1 ORDER BY 1 DESC
SELECT * EXCLUDE (Desk) FROM Books <=> SELECT Book FROM Books
SELECT b.* EXCLUDE Book, 1 FROM Books b <=> SELECT Desk, 1 FROM Books
SELECT Id FROM Trades ORDER BY Id OFFSET 1 LIMIT 2
SELECT Id FROM Trades ORDER BY Id FETCH FIRST 2 ROWS ONLY
SELECT 1 WHERE 1 IS DISTINCT FROM 1
SELECT Id FROM Trades t WHERE NOT EXISTS (SELECT 1 FROM Books WHERE Book = t.Book)
SELECT t.Id, p.Price FROM Trades t ASOF JOIN Prices p ON t.Book = p.Book AND t.Booked >= p.At <=> SELECT t.Id, p.Price FROM Trades t, LATERAL (SELECT Price FROM Prices WHERE Book = t.Book AND t.Booked >= At ORDER BY At DESC LIMIT 1) p
SELECT t.Id, p.Price FROM Trades t ASOF LEFT JOIN Prices p ON p.At > t.Day AND t.Book = p.Book <=> SELECT t.Id, (SELECT Price FROM Prices WHERE Book = t.Book AND At > t.Day ORDER BY At LIMIT 1) FROM Trades t
SELECT t.Id, p.Price FROM Trades t ASOF JOIN Prices p ON t.Booked >= p.At <=> SELECT t.Id, p.Price FROM Trades t, LATERAL (SELECT Price FROM Prices WHERE t.Booked >= At ORDER BY At DESC LIMIT 1) p
SELECT Id FROM Trades t ASOF JOIN Prices p USING (Book) => An ASOF JOIN takes ON
FROM Trades => "FROM" is not expected here

-- Series and arrays
SELECT * FROM generate_series(1, 5)
SELECT n * 2 FROM generate_series(10, 1, -4) n
SELECT generate_series FROM generate_series(0, 1, 0.25)
SELECT count(*), sum(i) FROM generate_series(1, 100000) AS g(i)
SELECT d::date, count(Id) FROM generate_series(date '2026-01-04', date '2026-01-07', interval '1 day') d LEFT JOIN Trades ON Day = d::date GROUP BY 1
SELECT * FROM generate_series('2026-01-31'::timestamp, '2026-05-01', '1 month')
SELECT generate_series(1, 3) AS n
SELECT Id, n FROM Trades, generate_series(1, Id) n WHERE Id < 4
SELECT * FROM generate_series((SELECT min(Id) FROM Trades), (SELECT max(Id) FROM Trades))
SELECT Id FROM Trades WHERE Book = ANY(ARRAY['EQ', 'IR'])
SELECT Id = ANY('{1,3}'), Id <> ALL(ARRAY[1, NULL]), Qty > ALL(ARRAY[5, 15]), Id = ANY('{}') FROM Trades
SELECT Id FROM Trades WHERE Day = ANY('{2026-01-05,2026-02-01}'::date[])
SELECT Id FROM Trades WHERE 'beta' = ANY(string_to_array(Note, ' '))
SELECT sum(x), count(*) FROM unnest(ARRAY[1, NULL, 3]) x
SELECT Id, x FROM Trades, unnest(ARRAY[Qty, Id]) AS u(x)
SELECT sum(u), count(*) FROM (SELECT ARRAY[a, b, c] v FROM (VALUES (1, NULL::int, 3)) t(a, b, c)) s, unnest(v) z(u)
WITH s(v) AS (SELECT ARRAY[Qty, Id, NULLIF(Id, 2)] FROM Trades) SELECT 2 = ANY(v), cardinality(v), v[2], array_to_string(v, ',') FROM s
SELECT u FROM (SELECT v AS w FROM (VALUES (ARRAY[9007199254740993])) t(v)) s, unnest(s.w) z(u)
SELECT v[2] FROM (SELECT CASE WHEN Id > 1 THEN ARRAY[NULLIF(Id, 2), Id] END AS v FROM Trades) s
SELECT max(Book), (SELECT min(Id) FROM Trades) FROM Trades WHERE Id > 99 HAVING 5 <> ALL (SELECT 4 FROM Trades) OR NOT max(Book) IS NULL
SELECT t.Id FROM Trades t LEFT JOIN (SELECT Id, count(*) AS n FROM Trades WHERE Id = 1 GROUP BY Id) c ON c.Id = t.Id WHERE c.n IS NULL OR t.Id = 1
SELECT t.Id FROM Trades t LEFT JOIN (SELECT Id, count(*) AS n FROM Trades WHERE Id = 1 GROUP BY Id) c ON c.Id = t.Id JOIN Trades u ON u.Id = t.Id WHERE (c.n IS NULL AND u.Id > 1) OR (t.Id = 1 AND u.Id = 1)
SELECT t.Id FROM Trades t JOIN LATERAL (SELECT DISTINCT t.Book FROM (SELECT Id FROM Trades a WHERE a.Id = t.Id AND t.Id / 2 = ANY(ARRAY[1, 2]) INTERSECT SELECT Id FROM Trades) i) l ON true
SELECT t.Id FROM Trades t JOIN Trades u ON u.Id = t.Id WHERE lpad(NULLIF(t.Book, 'EQ'), 3, 'x') IS NULL AND rpad(t.Book, NULLIF(t.Id, t.Id)) IS NULL
SELECT Qty ISNULL, Qty NOTNULL AS known FROM Trades
SELECT Id FROM Trades WHERE Day = '2026-01-05 00:00:00' OR Day > '2026-01-06T00:00:00'
SELECT 'nan'::float8 > 1, '-infinity'::float8 < 1, 'inf'::float8 > 1
SELECT * FROM unnest(ARRAY['a', 'bc']) WITH ORDINALITY AS u(x, n)
SELECT Id, unnest(string_to_array(Note, ' ')) FROM Trades
SELECT (string_to_array(Note, ' '))[2], array_length(string_to_array(Note, ' '), 1), cardinality(ARRAY[Qty, 1]) FROM Trades
SELECT ['a', 'b'], [1.5, 2][2] <=> SELECT ARRAY['a', 'b'], 2
SELECT '{1,2.5}'::float8[], ARRAY[1, 2]::double precision[], ARRAY['a'] || ARRAY['b']

-- The catalog
SELECT lower(table_name) FROM information_schema.tables WHERE table_schema = 'public' AND lower(table_name) IN ('trades', 'books') <=> VALUES ('trades'), ('books')
SELECT lower(column_name), ordinal_position, data_type, is_nullable, numeric_scale FROM information_schema.columns WHERE lower(table_name) = 'trades' AND table_schema = current_schema() ORDER BY ordinal_position <=> SELECT column_name, ordinal_position, data_type, CASE WHEN column_name = 'id' THEN 'NO' ELSE is_nullable END, numeric_scale FROM information_schema.columns WHERE table_name = 'trades' AND table_schema = pg_my_temp_schema()::regnamespace::text ORDER BY 2
SELECT count(*) FROM public.Books <=> SELECT count(*) FROM Books

-- Reports
SELECT to_char(date_trunc('month', Day), 'YYYY-MM') AS month, sum(Amount) FROM Trades GROUP BY month ORDER BY month
SELECT Day + 1, count(*) FROM Trades GROUP BY Day + 1 HAVING Day + 1 > '2026-01-06' ORDER BY Day + 1
SELECT coalesce(Settled, '2099-12-31'), count(*) FROM Trades GROUP BY coalesce(Settled, '2099-12-31')
SELECT greatest(Day, '2026-01-06'), Id::text, count(*) FROM Trades GROUP BY greatest(Day, '2026-01-06'), Id::text
SELECT Book ~ 'E', (Day - '2026-01-01') / 7, count(*) FROM Trades GROUP BY Book ~ 'E', (Day - '2026-01-01') / 7
SELECT a.Id, b.Id FROM Trades a JOIN Trades b ON b.Day = a.Day - 1
SELECT Day - lag(Day) OVER (ORDER BY Id), Booked - lag(Booked) OVER (ORDER BY Id) FROM Trades
SELECT avg(Settled - Day), max(Booked - Day), min(Day) + 30 FROM Trades
SELECT avg(Booked - Day), sum(Booked - Day) FROM Trades => Cannot apply 'AVG'
SELECT avg(extract(epoch FROM Booked::timestamp(0) - Day)) / 3600 FROM Trades
SELECT Day - (row_number() OVER (ORDER BY Day, Id))::int FROM Trades
SELECT round(100.0 * count(*) FILTER (WHERE Qty > 10) / nullif(count(*), 0), 1) FROM Trades
SELECT round(avg(Pv)::numeric, 2), round(stddev(Pv)::numeric, 3), sum(Amount)::int FROM Trades
SELECT extract('year' FROM Day), extract(doy FROM Day), extract(week FROM Day) FROM Trades
SELECT extract(day FROM Booked - timestamp '2026-01-01'), extract(hour FROM Seen AT TIME ZONE 'Asia/Tokyo') FROM Trades
SELECT Id FROM Trades WHERE Booked >= date_trunc('week', timestamp '2026-01-07') AND Booked < date '2026-01-05' + 1
SELECT Id FROM Trades WHERE Seen::date BETWEEN date '2026-01-10' - 7 AND '2026-03-01'
SELECT Id FROM Trades WHERE Seen > '2026-01-05'::date + interval '1' day - interval '1 hour'
SELECT Booked + (Id || ' days')::interval FROM Trades
SELECT Booked + interval '1 day' * Id, Booked + -Id * interval '2 hours' FROM Trades
SELECT Booked + make_interval(0, 0, 0, Id) FROM Trades => No match found for function signature
SELECT Id FROM Trades WHERE Settled ISNULL OR Qty NOTNULL
SELECT Id FROM Trades WHERE Note ILIKE ANY(ARRAY['%BETA%', 'b%']) => "ILIKE" is not expected here
SELECT Id FROM Trades WHERE Note LIKE 'a\_%' OR Book IN (SELECT unnest(ARRAY['FX']))
SELECT count(DISTINCT (Book, Day)) FROM Trades WHERE Book IS NOT NULL => ROW is not part
SELECT sum(Qty) FILTER (WHERE Book = 'EQ') OVER (ORDER BY Id), count(*) FILTER (WHERE Qty > 7) OVER () FROM Trades
SELECT array_agg(Id) OVER (ORDER BY Id ROWS 1 PRECEDING), corr(Qty, Pv) OVER (ORDER BY Id) FROM Trades
SELECT Book, array_agg(Id ORDER BY Id)::text, cardinality(array_agg(Qty)), 2 = ANY(array_agg(Id)) FROM Trades GROUP BY Book
SELECT b.Book, x FROM (SELECT Book, array_agg(Qty) AS a FROM Trades GROUP BY Book) b, unnest(a) x
SELECT array_to_string(ARRAY(SELECT Id FROM Trades ORDER BY Id DESC), ',')
SELECT Id FROM Trades WHERE Id = ANY((SELECT array_agg(Id) FROM Trades WHERE Qty = 20)::int[])
SELECT CASE WHEN Id > 2 THEN ARRAY['a'] ELSE ARRAY['b', 'cd'] END, coalesce(string_to_array(Note, ' '), '{}') FROM Trades
SELECT ARRAY[]::int[], '{}'::text[], ARRAY[Day, Settled] FROM Trades
SELECT substring(Note FROM '[0-9]+') FROM Trades => "[0-9]+" is not a
SELECT position(Id::text IN Note), position(lower(Book) || 'x' IN Note) FROM Trades
SELECT octet_length(Note) FROM Trades => No match found for function signature
SELECT 'Qty: ' || Qty, Day::text || '!' FROM Trades
SELECT Book AS desc, Id AS end, Qty AS order FROM Trades
SELECT Id id, Day day, Qty value, Book at FROM Trades <=> SELECT Id, Day, Qty, Book FROM Trades
SELECT Id, sum(Qty) OVER w FROM Trades WINDOW w AS (ORDER BY Id) ORDER BY Id LIMIT ALL
WITH t AS MATERIALIZED (SELECT Id FROM Trades) SELECT count(*) FROM t
WITH a AS (SELECT 1 AS x), list(len) AS (SELECT 2) SELECT * FROM a, list
SELECT * FROM Trades t LEFT JOIN LATERAL (SELECT Price FROM Prices p WHERE p.Book = t.Book ORDER BY At DESC LIMIT 1) p ON true
SELECT Id, n FROM Trades t CROSS JOIN LATERAL generate_series(1, 2) AS g(n)
SELECT * FROM generate_series(1, 3) WITH ORDINALITY AS g(n, i)
SELECT generate_series(date '2026-01-01', date '2026-01-03', '1 day')::date AS d
SELECT * FROM (VALUES (1, '2026-01-05'::date), (2, '2026-01-06')) v(n, d)
SELECT count(*) FROM Trades WHERE Qty::boolean AND Pv <> 'NaN'::float8 AND Pv < 'Infinity'
SELECT count(), count(1) FROM Trades <=> SELECT count(*), count(*) FROM Trades
SELECT first(Id ORDER BY Booked DESC), last(Id ORDER BY Booked DESC) FROM Trades => "ORDER" is not expected here
SELECT contains(Note, 'b'), dayname(Day), epoch(Day) FROM Trades => "contains" is not expected here
SELECT Qty * 2 AS twice, twice + 1 FROM Trades => There is no column "twice"
SELECT percentile_cont(ARRAY[0.25, 0.75]) WITHIN GROUP (ORDER BY Pv) FROM Trades => PERCENTILE_CONT does not take
SELECT sin(Pv), degrees(1) FROM Trades => No match found for function signature
SELECT Id FROM Trades WHERE (Day, Id) > ('2026-01-05', 1) => This has the type row
