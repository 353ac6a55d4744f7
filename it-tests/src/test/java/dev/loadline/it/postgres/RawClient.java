package dev.loadline.it.postgres;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import com.ongres.scram.common.StringPreparation;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;

/** Sends whatever bytes it is given. */
final class RawClient implements AutoCloseable {

  private final Socket socket;
  private final DataInputStream in;

  RawClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(60_000);
    in = new DataInputStream(socket.getInputStream());
  }

  static RawClient started(int port) throws IOException {
    RawClient client = new RawClient(port);
    client.write(body(17, 3 << 16, "user", "me", ""));
    client.read();
    return client;
  }

  static RawClient signedIn(int port) throws IOException {
    ScramMechanism sha = ScramMechanism.SCRAM_SHA_256;
    RawClient client = started(port);
    client.send(
        'p', body(sha.getName(), 11, 'n', ',', ',', 'n', '=', ',', 'r', '=', 'a', 'b', 'c'));
    String challenge = client.read().substring(5);
    String[] parts = challenge.split(",", -1);
    byte[] key =
        ScramFunctions.clientKey(
            sha,
            ScramFunctions.saltedPassword(
                sha,
                StringPreparation.NO_PREPARATION,
                Warehouse.TOKEN.toCharArray(),
                Base64.getDecoder().decode(parts[1].substring(2)),
                4096));
    String last = "c=biws," + parts[0];
    byte[] proof =
        ScramFunctions.clientProof(
            key,
            ScramFunctions.clientSignature(
                sha, ScramFunctions.storedKey(sha, key), "n=,r=abc," + challenge + "," + last));
    client.send(
        'p',
        (last + ",p=" + Base64.getEncoder().encodeToString(proof))
            .getBytes(StandardCharsets.UTF_8));
    client.readUntilReady();
    return client;
  }

  /** A text gets its zero byte, and a character is one byte. */
  static byte[] body(Object... fields) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    for (Object field : fields) {
      switch (field) {
        case Short number -> out.writeShort(number);
        case Integer number -> out.writeInt(number);
        case Character sign -> out.writeByte(sign);
        default -> out.writeBytes(field + "\0");
      }
    }
    return bytes.toByteArray();
  }

  void query(String sql) throws IOException {
    send('Q', body(sql));
  }

  void send(char type, byte[] body) throws IOException {
    write(
        ByteBuffer.allocate(5 + body.length)
            .put((byte) type)
            .putInt(4 + body.length)
            .put(body)
            .array());
  }

  void write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  String readUntilReady() throws IOException {
    StringBuilder all = new StringBuilder();
    for (String message = read(); !message.startsWith("Z"); message = read()) {
      all.append(message);
    }
    return all.toString();
  }

  String readToTheEnd() throws IOException {
    return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** The type, and then the body. */
  private String read() throws IOException {
    return (char) in.readByte()
        + new String(in.readNBytes(in.readInt() - 4), StandardCharsets.ISO_8859_1);
  }
}
