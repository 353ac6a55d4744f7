package dev.loadline.sql.internal.scalar;

import dev.loadline.sql.internal.plan.StatementException;
import dev.loadline.store.internal.value.Names;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A template of PostgreSQL's for times, such as {@code YYYY-MM-DD HH24:MI}. Names are English. */
final class TimeTemplate {

  private static final Pattern PART =
      Pattern.compile(
          "(?s)\"([^\"]*)\"?|((?i:FM))?((?i:YYYY|IYYY|YY|IW|ID|MONTH|MON|MM|MI|MS|US|DAY|DY|DDD|DD|D"
              + "|HH24|HH12|HH|SSSS|SS|WW|W|Q|AM|PM|TZH|TZM|TZ|OF|FF[1-6]|CC|J|RM|Y,YYY|YYY|Y))((?i:TH))?|.");
  private static final Map<Character, String> STRFTIME =
      Map.ofEntries(
          Map.entry('Y', "YYYY"),
          Map.entry('y', "YY"),
          Map.entry('m', "MM"),
          Map.entry('d', "DD"),
          Map.entry('H', "HH24"),
          Map.entry('I', "HH12"),
          Map.entry('M', "MI"),
          Map.entry('S', "SS"),
          Map.entry('f', "US"),
          Map.entry('p', "AM"),
          Map.entry('b', "Mon"),
          Map.entry('B', "FMMonth"),
          Map.entry('a', "Dy"),
          Map.entry('A', "FMDay"),
          Map.entry('j', "DDD"),
          Map.entry('V', "IW"),
          Map.entry('G', "IYYY"),
          Map.entry('u', "ID"),
          Map.entry('%', "%"));
  private static final int LONGEST_NAME = "September".length();

  /** A field, or with no name some text. */
  private record Part(String name, String written, boolean padded, String suffix) {}

  private final String template;
  private final List<Part> parts = new ArrayList<>();

  TimeTemplate(String template) {
    this.template = template;
    Matcher part = PART.matcher(template);
    while (part.find()) {
      String field = part.group(3);
      if (field == null) {
        parts.add(new Part("", part.group(1) == null ? part.group() : part.group(1), false, ""));
      } else {
        String suffix = part.group(4) == null ? "" : part.group(4);
        parts.add(new Part(field.toUpperCase(Locale.ROOT), field, part.group(2) == null, suffix));
      }
    }
  }

  static TimeTemplate ofStrftime(String format) {
    StringBuilder template = new StringBuilder();
    for (int at = 0; at < format.length(); at++) {
      char next = format.charAt(at);
      String field = next == '%' && ++at < format.length() ? STRFTIME.get(format.charAt(at)) : null;
      if (next == '"' || (next == '%' && field == null)) {
        throw new StatementException(
            "STRFTIME does not know all of " + Names.quote(format) + ". Use TO_CHAR.");
      }
      template.append(field == null ? "\"" + next + '"' : field + "\"\"");
    }
    return new TimeTemplate(template.toString());
  }

  String format(Object value, Evaluation evaluation) {
    evaluation.makingText(3L * template.length());
    LocalDateTime time = Times.inUtc(value);
    StringBuilder text = new StringBuilder();
    for (Part part : parts) {
      text.append(
          switch (part.name()) {
            case "" -> part.written();
            case "MONTH" -> word(part, time.getMonth().name(), LONGEST_NAME);
            case "MON" -> word(part, time.getMonth().name().substring(0, 3), 0);
            case "DAY" -> word(part, time.getDayOfWeek().name(), LONGEST_NAME);
            case "DY" -> word(part, time.getDayOfWeek().name().substring(0, 3), 0);
            case "AM", "PM" -> word(part, time.getHour() < 12 ? "AM" : "PM", 0);
            case "TZ" -> value instanceof LocalDateTime ? "" : word(part, "UTC", 0);
            case "OF", "TZH" -> "+00";
            case "TZM" -> "00";
            default -> digits(part, number(part.name(), time));
          });
    }
    return text.toString();
  }

  /** Any one character that is no letter or digit stands for the template's separator. */
  LocalDateTime parse(String text) {
    Map<String, Integer> fields = new HashMap<>();
    int at = 0;
    for (int i = 0; i < parts.size() && at < text.length(); i++) {
      Part part = parts.get(i);
      if (part.name().isEmpty()) {
        boolean isSeparator =
            !part.written().isEmpty() && !Character.isLetterOrDigit(part.written().charAt(0));
        at +=
            isSeparator && Character.isLetterOrDigit(text.charAt(at)) ? 0 : part.written().length();
      } else {
        at = read(part, text, at, fields);
      }
    }
    int hour =
        fields.getOrDefault("HH24", fields.getOrDefault("HH12", fields.getOrDefault("HH", 0)));
    if (!fields.containsKey("HH24") && hour <= 12) {
      hour = hour % 12 + fields.getOrDefault("PM", 0);
    }
    int year = fields.getOrDefault("YY", -1);
    try {
      if (at < text.stripTrailing().length() && Character.isDigit(text.charAt(at))) {
        throw misfit(text);
      }
      return LocalDateTime.of(
          year < 0 ? fields.getOrDefault("YYYY", 1) : year + (year < 70 ? 2000 : 1900),
          fields.getOrDefault("MM", 1),
          fields.getOrDefault("DD", 1),
          hour,
          fields.getOrDefault("MI", 0),
          fields.getOrDefault("SS", 0),
          fields.getOrDefault("MS", 0) * 1_000_000 + fields.getOrDefault("US", 0) * 1000);
    } catch (DateTimeException e) {
      throw misfit(text);
    }
  }

  private int read(Part part, String text, int from, Map<String, Integer> fields) {
    int at = from;
    while (at < text.length() && text.charAt(at) == ' ') {
      at++;
    }
    return switch (part.name()) {
      case "MON", "MONTH" -> {
        for (Month month : Month.values()) {
          int length = part.name().equals("MON") ? 3 : month.name().length();
          if (text.regionMatches(true, at, month.name(), 0, length)) {
            fields.put("MM", month.getValue());
            yield at + length;
          }
        }
        throw misfit(text);
      }
      case "AM", "PM" -> {
        boolean isLate = text.regionMatches(true, at, "PM", 0, 2);
        if (!isLate && !text.regionMatches(true, at, "AM", 0, 2)) {
          throw misfit(text);
        }
        fields.put("PM", isLate ? 12 : 0);
        yield at + 2;
      }
      case "YYYY", "YY", "MM", "DD", "HH24", "HH12", "HH", "MI", "SS", "MS", "US" -> {
        int width = width(part.name());
        int end = at;
        while (end < Math.min(text.length(), at + width)
            && text.charAt(end) >= '0'
            && text.charAt(end) <= '9') {
          end++;
        }
        if (end == at) {
          throw misfit(text);
        }
        boolean isFraction = part.name().equals("MS") || part.name().equals("US");
        String digits = text.substring(at, end) + "0".repeat(isFraction ? at + width - end : 0);
        fields.put(part.name(), Integer.parseInt(digits));
        yield end;
      }
      default -> throw lacking(part.name());
    };
  }

  private static long number(String field, LocalDateTime time) {
    return switch (field) {
      case "YYYY" -> time.getYear();
      case "YYY", "YY", "Y" -> time.getYear() % (long) Math.pow(10, field.length());
      case "IYYY" -> TimePart.ISOYEAR.whole(time);
      case "IW" -> TimePart.WEEK.whole(time);
      case "ID" -> TimePart.ISODOW.whole(time);
      case "D" -> TimePart.DOW.whole(time);
      case "Q" -> TimePart.QUARTER.whole(time);
      case "MM" -> time.getMonthValue();
      case "DD" -> time.getDayOfMonth();
      case "DDD" -> time.getDayOfYear();
      case "WW" -> (time.getDayOfYear() + 6) / 7;
      case "W" -> (time.getDayOfMonth() + 6) / 7;
      case "HH24" -> time.getHour();
      case "HH12", "HH" -> (time.getHour() + 11) % 12 + 1;
      case "MI" -> time.getMinute();
      case "SS" -> time.getSecond();
      case "SSSS" -> time.toLocalTime().toSecondOfDay();
      case String part when part.matches("MS|US|FF.") ->
          time.getLong(ChronoField.NANO_OF_SECOND) / (long) Math.pow(10, 9 - width(part));
      default -> throw lacking(field);
    };
  }

  private static int width(String field) {
    return switch (field) {
      case "HH24", "HH12" -> 2;
      case "MS" -> 3;
      case "US" -> 6;
      case "ID", "SSSS" -> 1;
      default -> field.startsWith("FF") ? field.charAt(2) - '0' : field.length();
    };
  }

  private static String digits(Part part, long number) {
    String digits = Long.toString(number);
    boolean padded = part.padded() || part.name().matches("MS|US|FF.");
    String text =
        "0".repeat(padded ? Math.max(0, width(part.name()) - digits.length()) : 0) + digits;
    if (part.suffix().isEmpty()) {
      return text;
    }
    int last = number % 100 / 10 == 1 || number % 10 > 3 ? 0 : (int) Math.abs(number % 10) % 4;
    String ending = List.of("th", "st", "nd", "rd").get(last);
    return text + (part.suffix().equals("TH") ? ending.toUpperCase(Locale.ROOT) : ending);
  }

  /** In the letter case in which the field is written. */
  private static String word(Part part, String upper, int width) {
    String lower = upper.toLowerCase(Locale.ROOT);
    String word =
        Character.isLowerCase(part.written().charAt(0))
            ? lower
            : Character.isLowerCase(part.written().charAt(1))
                ? upper.charAt(0) + lower.substring(1)
                : upper;
    return word + " ".repeat(part.padded() ? Math.max(0, width - word.length()) : 0);
  }

  private StatementException misfit(String text) {
    return new StatementException(
        "%s is no time of the form %s.".formatted(Names.quote(text), Names.quote(template)));
  }

  private static StatementException lacking(String field) {
    return new StatementException(
        "The template's field "
            + field
            + " is not supported here. Put plain text in double quotes.");
  }
}
