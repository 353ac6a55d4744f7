package dev.loadline.processor.internal.sharing;

import dev.loadline.processor.internal.journal.Fields;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What nodes tell each other through their group. An absent text is empty.
 *
 * <pre>
 * message:    [format:1][member, or placement]
 * member:     [id:text][name:text][url:text][willingness:text][standbys:4][generation:4]
 *             [list of hold:text]
 * placement:  [list of member][list of seat]
 * seat:       [owner:text][heir:text][yielding:1][list of standby:text]
 * list:       [count:4][items]
 * </pre>
 */
public final class GroupCodec {
  private static final int FORMAT = 1;

  @FunctionalInterface
  private interface Writer<T> {
    void write(DataOutputStream out, T value) throws IOException;
  }

  private GroupCodec() {}

  public static byte[] encode(Member member) {
    return message(member, GroupCodec::writeMember);
  }

  public static byte[] encode(Placement placement) {
    return message(
        placement,
        (out, all) -> {
          writeList(out, all.members(), GroupCodec::writeMember);
          writeList(out, all.seats(), GroupCodec::writeSeat);
        });
  }

  public static Member member(byte[] bytes) {
    return read(bytes, GroupCodec::readMember);
  }

  public static Placement placement(byte[] bytes) {
    return read(
        bytes,
        in ->
            new Placement(
                readList(in, GroupCodec::readMember), readList(in, GroupCodec::readSeat)));
  }

  private static <T> byte[] message(T value, Writer<T> writer) {
    return Fields.encode(
        out -> {
          out.writeByte(FORMAT);
          writer.write(out, value);
        });
  }

  private static <T> T read(byte[] bytes, Fields.Decoder<T> decoder) {
    return Fields.decode(
        bytes,
        in -> {
          int format = in.readUnsignedByte();
          if (format != FORMAT) {
            throw new IllegalStateException(
                "Another node speaks format %d, and this release only %d. Run one release on all nodes."
                    .formatted(format, FORMAT));
          }
          return decoder.read(in);
        });
  }

  private static void writeMember(DataOutputStream out, Member member) throws IOException {
    Fields.writeText(out, member.id());
    Fields.writeText(out, member.peer().name());
    Fields.writeText(out, Objects.toString(member.peer().url(), ""));
    Fields.writeText(out, member.willingness().name());
    out.writeInt(member.standbys());
    out.writeInt(member.generation());
    writeList(out, member.holds(), (to, hold) -> Fields.writeText(to, hold.name()));
  }

  private static Member readMember(DataInputStream in) throws IOException {
    String id = Fields.readText(in);
    String name = Fields.readText(in);
    String url = readOptional(in);
    return new Member(
        new Peer(id, name, url == null ? null : URI.create(url)),
        Fields.readConstant(in, Member.Willingness.values()),
        in.readInt(),
        in.readInt(),
        readList(in, from -> Fields.readConstant(from, Hold.values())));
  }

  private static void writeSeat(DataOutputStream out, Seat seat) throws IOException {
    Fields.writeText(out, Objects.toString(seat.owner(), ""));
    Fields.writeText(out, Objects.toString(seat.heir(), ""));
    out.writeBoolean(seat.yielding());
    writeList(out, seat.standbys(), Fields::writeText);
  }

  private static Seat readSeat(DataInputStream in) throws IOException {
    return new Seat(
        readOptional(in), readOptional(in), in.readBoolean(), readList(in, Fields::readText));
  }

  private static @Nullable String readOptional(DataInputStream in) throws IOException {
    String text = Fields.readText(in);
    return text.isEmpty() ? null : text;
  }

  private static <T> void writeList(DataOutputStream out, List<T> items, Writer<T> writer)
      throws IOException {
    out.writeInt(items.size());
    for (T item : items) {
      writer.write(out, item);
    }
  }

  private static <T> List<T> readList(DataInputStream in, Fields.Decoder<T> decoder)
      throws IOException {
    List<T> items = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      items.add(decoder.read(in));
    }
    return items;
  }
}
