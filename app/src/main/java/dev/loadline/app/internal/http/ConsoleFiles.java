package dev.loadline.app.internal.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** The console and the OpenAPI document, from the jar. They hold nothing of the dataset. */
final class ConsoleFiles {

  /** Should data ever become markup, it can still run no script and reach no other site. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:;"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private static final String NAME = "[a-z]+\\.[a-z]+";

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "yaml", "application/yaml");

  private ConsoleFiles() {}

  static boolean has(String path) {
    return path.matches("/|/openapi\\.yaml|/console/" + NAME);
  }

  static void addTo(RoutesConfig routes) {
    routes.get("/", context -> serve(context, "index.html"));
    routes.get("/openapi.yaml", context -> serve(context, "openapi.yaml"));
    routes.get("/console/{file}", context -> serve(context, context.pathParam("file")));
  }

  private static void serve(Context context, String name) throws IOException {
    String type = name.matches(NAME) ? TYPES.get(name.replaceFirst(".*\\.", "")) : null;
    try (InputStream file =
        type == null ? null : ConsoleFiles.class.getResourceAsStream("/console/" + name)) {
      if (type == null || file == null) {
        throw new Problem(HttpStatus.NOT_FOUND, "The console has no such file.");
      }
      context
          .contentType(type)
          .header("Content-Security-Policy", POLICY)
          .header("X-Content-Type-Options", "nosniff")
          .header("Cache-Control", "no-cache")
          .result(file.readAllBytes());
    }
  }
}
