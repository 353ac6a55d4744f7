package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.value.Names;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A template of PostgreSQL's for numbers, such as {@code FM9,990.00}. */
final class NumberTemplate {

  private static final Pattern FORM =
      Pattern.compile("(FM)?([$€£ ]{0,9})([90,]{0,60})(\\.[90]{0,60})?([% ]{0,9})");

  private final boolean padded;
  private final String prefix;
  private final String whole;
  private final String fraction;
  private final String suffix;

  NumberTemplate(String template) {
    Matcher form =
        FORM.matcher(template.toUpperCase(Locale.ROOT).replace('G', ',').replace('D', '.'));
    if (!form.matches()) {
      throw new StatementException(
          Names.quote(template)
              + " is not a template for numbers. Write one with 9, 0, commas, a point and FM, as 'FM9,990.00'.");
    }
    padded = form.group(1) == null;
    prefix = form.group(2);
    whole = form.group(3);
    fraction = form.group(4) == null ? "" : form.group(4);
    suffix = form.group(5);
  }

  String format(Number value) {
    if (value instanceof Double real && !Double.isFinite(real)) {
      return overflow(real < 0);
    }
    int places = Math.max(0, fraction.length() - 1);
    BigDecimal number =
        value instanceof Double real
            ? new BigDecimal(real).setScale(places, RoundingMode.HALF_EVEN)
            : Casts.exact(value).setScale(places, RoundingMode.HALF_UP);
    String plain = number.abs().toPlainString();
    String digits = plain.substring(0, plain.length() - (places == 0 ? 0 : places + 1));
    String decimals = fraction.isEmpty() ? "" : "." + plain.substring(plain.length() - places);
    while (!padded && decimals.endsWith("0") && fraction.indexOf('0', decimals.length() - 1) < 0) {
      decimals = decimals.substring(0, decimals.length() - 1);
    }
    if (digits.equals("0") && decimals.length() > 1) {
      digits = "";
    }
    if (digits.length() > whole.replace(",", "").length()) {
      return overflow(number.signum() < 0);
    }
    String text = (number.signum() < 0 ? "-" : "") + grouped(digits);
    return prefix
        + " ".repeat(padded ? whole.length() + 1 - text.length() : 0)
        + text
        + decimals
        + suffix;
  }

  private String grouped(String digits) {
    int firstZero = whole.indexOf('0');
    StringBuilder reversed = new StringBuilder();
    int left = digits.length();
    for (int at = whole.length() - 1; left > 0 || (firstZero >= 0 && at >= firstZero); at--) {
      reversed.append(whole.charAt(at) == ',' ? ',' : left > 0 ? digits.charAt(--left) : '0');
    }
    return reversed.reverse().toString();
  }

  private String overflow(boolean negative) {
    String sign = negative ? "-" : padded ? " " : "";
    return prefix + sign + (whole + fraction).replaceAll("[90]", "#") + suffix;
  }
}
