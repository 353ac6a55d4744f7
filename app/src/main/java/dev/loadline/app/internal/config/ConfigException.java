package dev.loadline.app.internal.config;

import java.util.List;

/** A dataset file that cannot be used. Each problem is a line: {@code loadline.yaml:12: ...}. */
public final class ConfigException extends RuntimeException {

  private static final long serialVersionUID = 1;

  ConfigException(List<String> problems) {
    super(String.join("\n", problems));
  }
}
