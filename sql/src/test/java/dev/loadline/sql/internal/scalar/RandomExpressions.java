package dev.loadline.sql.internal.scalar;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expressions over the columns of {@link BatchScalarTest}. #N is a number, #T text, and so on. */
final class RandomExpressions {

  private static final Pattern HOLE = Pattern.compile("#([NTBW])");
  private static final Map<String, List<String>> LEAVES =
      Map.of(
          "N",
          split(
              "i; i; l; l; d; d; m; m; f; w; x; 0; 1; -3; 100; 2.5; 0.001; 1e0; 2.5e-1; 3000000000"),
          "T",
          split("s; s; s; n; n; 'ab'; ''; 'é'; '12'"),
          "B",
          split("b; b; TRUE; FALSE; CAST(NULL AS BOOLEAN); i > 0; s IS NULL"),
          "W",
          split("dt; ts; ts; it; it; CURRENT_TIMESTAMP; DATE '2026-01-05'"));
  private static final Map<String, List<String>> CALLS =
      Map.of(
          "N",
          split(
              """
              #N + #N; #N - #N; #N * #N; #N / #N; #N % #N; MOD(#N, #N); -#N; ABS(#N); SIGN(#N);
              ROUND(#N); ROUND(#N, 1); ROUND(#N, 2); ROUND(#N, -1); TRUNCATE(#N, 1); FLOOR(#N);
              CEIL(#N); SQRT(#N); CAST(#N AS INT); CAST(#N AS BIGINT); CAST(#N AS DOUBLE);
              CAST(#N AS DECIMAL(6,2)); CAST(#N AS DECIMAL(30,1)); TRY_CAST(#N AS INT);
              CAST(n AS INT); CAST(n AS DOUBLE); TRY_CAST(#T AS DECIMAL(9,1)); CAST(#T AS BIGINT);
              CHAR_LENGTH(#T); YEAR(#W); COALESCE(#N, #N); NULLIF(#N, #N); GREATEST(#N, #N);
              CASE WHEN #B THEN #N END; CASE WHEN #B THEN #N WHEN #B THEN #N ELSE #N END; a[#N];
              dt - #W::date; HOUR(#W); DAYOFWEEK(#W); EXTRACT(EPOCH FROM #W); date_part('dow', #W);
              date_part('second', #W); date_part('minute', #W); date_part('epoch', #W)
              """),
          "T",
          split(
              """
              UPPER(#T); LOWER(#T); #T || #T; #T || #N; TRIM(#T); LEFT(#T, #N); CONCAT(#T, #T);
              TRIM(LEADING 'a' FROM #T); CAST(#N AS VARCHAR); CAST(#T AS VARCHAR(2));
              COALESCE(#T, #T, #T); CASE WHEN #B THEN #T ELSE #T END; NULLIF(#T, #T);
              substr(#T, 2); substr(#T, 2, 1); LEFT(#T, 2)
              """),
          "B",
          split(
              """
              #B AND #B; #B OR #B; #B AND #B AND #B; #B OR #B OR #B; NOT #B; #B IS TRUE;
              #B IS NOT TRUE; #B IS FALSE; #B IS NOT FALSE; #N IS NULL; #T IS NOT NULL; #B = #B;
              #N = #N; #N <> #N; #N < #N; #N <= #N; #N > #N; #N >= #N; #T = #T; #T < #T; #W < #W;
              #W = #W; #N BETWEEN #N AND #N; #N IS DISTINCT FROM #N; #N IN (1, 0, -3, 100);
              #N NOT IN (2.5, 1, 0.001); #N IN (1, 2e0); #N IN (1, NULL); #T IN ('b', 'ab', 'é', '');
              #T LIKE 'a%'; #T LIKE '%b'; #T NOT LIKE 'é%'; #T LIKE '%'; #T LIKE '%b%';
              #T LIKE 'a_%'; #T LIKE #T; CASE WHEN #B THEN #B ELSE #B END; COALESCE(#B, #B)
              """),
          "W",
          split(
              """
              COALESCE(#W, #W); CASE WHEN #B THEN #W ELSE #W END; #W + INTERVAL '1' DAY;
              CAST(#W AS DATE); dt + i; dt - l; #W - interval '90 min'; #W + interval '13 months';
              date_trunc('week', #W); date_trunc('hour', #W); FLOOR(#W TO MONTH)
              """));

  private final Random random;

  RandomExpressions(Random random) {
    this.random = random;
  }

  /** A call of one of the kinds N, T, B and W (for when). */
  String call(String kind, int depth) {
    return HOLE.matcher(oneOf(CALLS.get(kind)))
        .replaceAll(hole -> Matcher.quoteReplacement("(" + any(hole.group(1), depth - 1) + ")"));
  }

  private String any(String kind, int depth) {
    return depth == 0 || random.nextInt(3) == 0 ? oneOf(LEAVES.get(kind)) : call(kind, depth);
  }

  private String oneOf(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  static List<String> split(String list) {
    return List.of(list.strip().split(";\\s+"));
  }
}
