package dev.loadline.connectors.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.OperationContext;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fetches from a source and keeps all that it delivers. */
final class RecordingFetch implements Fetch, OperationContext, Records {

  final List<Header> headers = new ArrayList<>();
  final List<List<String>> rows = new ArrayList<>();
  final List<Long> lines = new ArrayList<>();
  final List<String> rejects = new ArrayList<>();
  final List<String> notes = new ArrayList<>();
  final List<String> checksums = new ArrayList<>();
  final List<Long> bytesRead = new ArrayList<>();
  long totalBytes;
  boolean cancelled;

  private final Source source;
  private final Map<String, ColumnType> types;
  private final List<String> cells = new ArrayList<>();
  private Scope scope = Scope.EMPTY;
  private List<String> files = List.of();
  private boolean optional;
  private Runnable afterRecord = () -> {};

  RecordingFetch(FileSourceBuilder<?> builder) {
    source = builder.build();
    types = new HashMap<>(source.placeholders());
  }

  /** Writes the file, and the folders above it. */
  static void write(Path folder, String name, String text) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  RecordingFetch column(String name, ColumnType type) {
    types.put(name, type);
    return this;
  }

  RecordingFetch where(String name, Object... values) {
    return within(name, new Scope.AnyOf(List.of(values)));
  }

  RecordingFetch within(String name, Scope.Selection selection) {
    scope = scope.with(name, selection.as(typeOf(name)));
    return this;
  }

  RecordingFetch naming(String... names) {
    files = List.of(names);
    return this;
  }

  RecordingFetch asOptional() {
    optional = true;
    return this;
  }

  RecordingFetch afterEachRecord(Runnable action) {
    afterRecord = action;
    return this;
  }

  RecordingFetch run() {
    try {
      source.fetch(this);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> fileNames() {
    return run().headers.stream().map(Header::file).toList();
  }

  List<Map<String, Object>> pathValues() {
    return run().headers.stream().map(Header::pathValues).toList();
  }

  List<LoadError> errors() {
    return assertThrows(LoadException.class, this::run).errors();
  }

  /** The message of the only error, which must have this code. */
  String failure(ErrorCode code) {
    List<LoadError> errors = errors();
    assertThat(errors).singleElement().returns(code, LoadError::code);
    return errors.getFirst().message();
  }

  @Override
  public String topic() {
    return "trades";
  }

  @Override
  public OperationContext operation() {
    return this;
  }

  @Override
  public List<String> files() {
    return files;
  }

  @Override
  public boolean optional() {
    return optional;
  }

  @Override
  public ColumnType typeOf(String placeholder) {
    return types.get(placeholder);
  }

  @Override
  public void onCancel(Runnable action) {
    if (cancelled) {
      action.run();
    }
  }

  @Override
  public void progress(long read, long total) {
    bytesRead.add(read);
    totalBytes = total;
  }

  @Override
  public Records open(Header header) {
    headers.add(header);
    return this;
  }

  @Override
  public String commandId() {
    return "test";
  }

  @Override
  public OperationType operationType() {
    return OperationType.LOAD;
  }

  @Override
  public List<String> topics() {
    return List.of(topic());
  }

  @Override
  public Scope scope() {
    return scope;
  }

  @Override
  public Instant time() {
    return Instant.EPOCH;
  }

  @Override
  public void text(int field, char[] chars, int offset, int length, boolean quoted) {
    assertThat(field).isEqualTo(cells.size()).isLessThan(headers.getLast().fields().size());
    cells.add(length == 0 && !quoted ? null : new String(chars, offset, length));
  }

  @Override
  public void value(int field, Object value) {
    throw new AssertionError("CSV has only text.");
  }

  @Override
  public void add(Object... values) {
    throw new AssertionError("CSV has only text.");
  }

  @Override
  public void endRecord(long line) {
    rows.add(new ArrayList<>(cells));
    lines.add(line);
    cells.clear();
    afterRecord.run();
  }

  @Override
  public void reject(long line, String reason) {
    rejects.add(line + ": " + reason);
    cells.clear();
  }

  @Override
  public void note(String text) {
    notes.add(text);
  }

  @Override
  public void end(String checksum) {
    checksums.add(checksum);
  }
}
