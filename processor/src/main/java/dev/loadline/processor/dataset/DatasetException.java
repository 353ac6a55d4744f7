package dev.loadline.processor.dataset;

import java.util.List;
import java.util.stream.Collectors;

/** A dataset that cannot be used, with everything that is wrong with it. */
public final class DatasetException extends RuntimeException {

  private static final long serialVersionUID = 1;

  private final transient List<Problem> problems;

  public DatasetException(List<Problem> problems) {
    super(problems.stream().map(Problem::message).collect(Collectors.joining("\n")));
    this.problems = List.copyOf(problems);
  }

  public DatasetException(String message, String... path) {
    this(List.of(new Problem(List.of(path), message)));
  }

  public List<Problem> problems() {
    return problems;
  }

  /**
   * One mistake.
   *
   * @param path where it stands, as the keys of a dataset file: {@code topics, trades, after}. It
   *     is empty if the message begins with the file and line.
   */
  public record Problem(List<String> path, String message) {}
}
