package dev.loadline.app.internal.config;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * A dataset file's characters, made ready for the YAML parser.
 *
 * <p>Between braces or brackets, YAML would break {@code decimal(18,2)}, {@code double[]} and
 * {@code ${PORT}} apart at their punctuation. So the parser gets Unicode noncharacters in its
 * place, and {@link #unmasked} puts it back in each scalar.
 */
final class YamlText {

  static final int MOST_BYTES = 3 * 1024 * 1024;

  private static final String PUNCTUATION = "{}[],";
  private static final String MASKS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4";
  private static final Pattern ONE_WORD =
      Pattern.compile(
          "(?i)decimal *\\( *[0-9]+ *, *[0-9]+ *\\)|double\\[]|" + Variables.REFERENCE.pattern());

  /** A no-break space in a line's indentation, or after its dash or its key. */
  private static final Pattern FALSE_SPACE =
      Pattern.compile("(?m)^ *+(?:- ++)?(?:-|[\\w.-]++: *+)?[\\u00a0\\u2007\\u202f]");

  private YamlText() {}

  static String read(Path file) {
    String text = decode(bytes(file));
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int character = text.codePointAt(at);
      if (!StreamReader.isPrintable(character) || MASKS.indexOf(character) >= 0) {
        throw new Mistake(
            lineAfter(text.substring(0, at)),
            "The character U+%04X cannot stand in a dataset file. Remove it.".formatted(character));
      }
    }
    Matcher falseSpace = FALSE_SPACE.matcher(text);
    if (falseSpace.find()) {
      throw new Mistake(
          lineAfter(text.substring(0, falseSpace.end())),
          "This line has a no-break space, as text copied from a web page does. Type a plain space in its place.");
    }
    return ONE_WORD
        .matcher(text)
        .replaceAll(word -> Matcher.quoteReplacement(swap(word.group(), PUNCTUATION, MASKS)));
  }

  static String unmasked(String text) {
    return swap(text, MASKS, PUNCTUATION);
  }

  private static byte[] bytes(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MOST_BYTES + 1);
      if (bytes.length > MOST_BYTES) {
        throw new Mistake(
            Problems.NO_LINE, "The file is over 3 MiB, too large for a dataset file.");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new Mistake(
          Problems.NO_LINE,
          "There is no dataset file at " + file + ". Write one, or name another with -c FILE.");
    } catch (IOException e) {
      String reason = Files.isDirectory(file) ? "it is a folder" : e.toString();
      throw new Mistake(Problems.NO_LINE, "Cannot read " + file + ": " + reason + ".");
    }
  }

  private static String decode(byte[] bytes) {
    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean malformed =
        StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
    String decoded = text.flip().toString();
    if (malformed) {
      throw new Mistake(lineAfter(decoded), "The file is not UTF-8. Save it in that encoding.");
    }
    return decoded;
  }

  private static int lineAfter(String start) {
    return 1 + (int) start.chars().filter(character -> character == '\n').count();
  }

  private static String swap(String text, String from, String to) {
    String swapped = text;
    for (int i = 0; i < from.length(); i++) {
      swapped = swapped.replace(from.charAt(i), to.charAt(i));
    }
    return swapped;
  }
}
