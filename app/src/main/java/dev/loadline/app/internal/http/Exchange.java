package dev.loadline.app.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.store.internal.PrivateFiles;
import dev.loadline.store.internal.value.Names;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One request and its response. A response is on its way by the time that its route returns. */
final class Exchange {

  static final String JSON = "application/json";

  private static final JsonFactory JSON_FACTORY = new JsonFactory();

  /** Writes the fields of one JSON object. */
  interface Fields {
    void write(JsonGenerator json) throws IOException;
  }

  /** Writes one element of a JSON array. */
  interface Element<T> {
    void write(JsonGenerator json, T value) throws IOException;
  }

  private final Context context;
  private final Caller caller;
  private final Map<String, List<String>> parameters = new HashMap<>();
  private byte @Nullable [] request;
  private @Nullable OutputStream capture;
  private String capturedType = JSON;

  /** An unknown or undecodable parameter is an error: passing over one could widen a query. */
  Exchange(Context context, Caller caller, String... knownParameters) {
    this.caller = caller;
    this.context = context;
    List<String> known = List.of(knownParameters);
    for (String pair : Objects.requireNonNullElse(context.queryString(), "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      String name = decode(parts[0]);
      if (known.contains(name)) {
        String value = parts.length == 2 ? decode(parts[1]) : "";
        parameters.computeIfAbsent(name, first -> new ArrayList<>()).add(value);
      } else if (!pair.isEmpty()) {
        throw new IllegalArgumentException(
            "This route has no parameter " + Names.quote(name) + "." + Names.hint(name, known));
      }
    }
  }

  Context context() {
    return context;
  }

  Caller caller() {
    return caller;
  }

  String pathParameter(String name) {
    return context.pathParam(name);
  }

  List<String> parameters(String name) {
    return parameters.getOrDefault(name, List.of());
  }

  Optional<String> parameter(String name) {
    if (parameters(name).size() > 1) {
      throw new IllegalArgumentException("The parameter " + name + " is given more than once.");
    }
    return parameters(name).stream().findFirst();
  }

  /** A parameter that is true if it is given with no value. */
  boolean flag(String name) {
    String text = parameter(name).orElse("false");
    return switch (text) {
      case "", "true" -> true;
      case "false" -> false;
      default ->
          throw new IllegalArgumentException(
              name + " is true or false, and not " + Names.quote(text) + ".");
    };
  }

  /** The body, whatever content type it claims. */
  byte[] body() throws IOException {
    if (request == null) {
      request = context.req().getInputStream().readNBytes(Protocol.MAX_BODY_BYTES + 1);
    }
    if (request.length > Protocol.MAX_BODY_BYTES) {
      throw new Problem(
          HttpStatus.CONTENT_TOO_LARGE,
          "The body is over the limit of %s MiB. Nothing was sent."
              .formatted(Protocol.MAX_BODY_BYTES >> 20));
    }
    return request;
  }

  /** The path and the parameters, encoded strictly enough to be sent on. */
  String target() {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    parameters.forEach(
        (name, values) -> values.forEach(v -> query.add(name + "=" + URLEncoder.encode(v, UTF_8))));
    return context.req().getRequestURI() + query;
  }

  /** Runs a route, and keeps the object that it responds with from the client. */
  byte[] captured(Route route) throws IOException {
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    capture(kept, route);
    return kept.toByteArray();
  }

  /** Holds a route's response back in a file until it is whole, so a late failure gets a status. */
  void spooled(Path file, Route route) throws IOException {
    Files.createDirectories(file.toAbsolutePath().getParent());
    try {
      try (OutputStream kept =
          new BufferedOutputStream(Files.newOutputStream(PrivateFiles.create(file)))) {
        capture(kept, route);
      }
      OutputStream body = stream(capturedType);
      Files.copy(file, body);
      body.close();
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private void capture(OutputStream kept, Route route) throws IOException {
    capture = kept;
    try {
      route.handle(this);
    } finally {
      capture = null;
    }
  }

  void respond(HttpStatus status, byte[] json) throws IOException {
    if (capture != null) {
      capture.write(json);
    } else {
      caller.answered();
      respond(context, status, JSON, json);
    }
  }

  /** Streams one object. If writing it fails, neither the object nor the response is ended. */
  void respond(Fields fields) throws IOException {
    OutputStream body = stream(JSON);
    writeObject(body, fields);
    body.write('\n');
    body.close();
  }

  /** Streams an object whose only field is a list. */
  <T> void respondWithList(String field, List<T> values, Element<T> element) throws IOException {
    respond(
        json -> {
          json.writeArrayFieldStart(field);
          for (T value : values) {
            element.write(json, value);
          }
          json.writeEndArray();
        });
  }

  /** Whether some of the response has left, so that its status stands. */
  boolean hasBegun() {
    return context.res().isCommitted();
  }

  void flush() throws IOException {
    context.res().flushBuffer();
  }

  /** Begins a response with status 200. Close the stream only once it is whole. */
  OutputStream stream(String contentType) throws IOException {
    if (capture != null) {
      capturedType = contentType;
      return capture;
    }
    return new FilterOutputStream(begin(context, HttpStatus.OK, contentType)) {
      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
      }

      @Override
      public void close() throws IOException {
        caller.answered();
        out.close();
      }
    };
  }

  static void respond(Context context, HttpStatus status, String contentType, byte[] json)
      throws IOException {
    try (OutputStream body = begin(context, status, contentType)) {
      body.write(json);
      body.write('\n');
    }
  }

  static byte[] object(Fields fields) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    writeObject(bytes, fields);
    return bytes.toByteArray();
  }

  private static OutputStream begin(Context context, HttpStatus status, String contentType)
      throws IOException {
    context.status(status).contentType(contentType).header("X-Content-Type-Options", "nosniff");
    return context.res().getOutputStream();
  }

  private static void writeObject(OutputStream stream, Fields fields) throws IOException {
    JsonGenerator json =
        JSON_FACTORY
            .createGenerator(stream)
            .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
            .disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);
    json.writeStartObject();
    fields.write(json);
    json.writeEndObject();
    json.close();
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not percent-encoded. Write a % as %25.", e);
    }
  }
}
