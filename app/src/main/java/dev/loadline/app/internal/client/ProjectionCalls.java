package dev.loadline.app.internal.client;

import dev.loadline.processor.internal.feed.ProjectionStatus;
import dev.loadline.processor.internal.tracking.WorkerStatus;
import dev.loadline.processor.projection.ChangeToken;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls about a node's projections, which throw as those of {@link NodeClient} do. */
public final class ProjectionCalls {
  private final Endpoint endpoint;
  private final Duration readLimit;

  ProjectionCalls(Endpoint endpoint, Duration readLimit) {
    this.endpoint = endpoint;
    this.readLimit = readLimit;
  }

  /** By name, and then by segment. */
  public List<ProjectionStatus> list() {
    try {
      List<ProjectionStatus> statuses = new ArrayList<>();
      for (Fields status : answer(endpoint.get("/v1/projections", readLimit)).list("projections")) {
        statuses.add(
            new ProjectionStatus(
                status.text("name"),
                (int) status.number("segment"),
                WorkerStatus.State.valueOf(status.text("state")),
                status.find("token").map(ChangeToken::parse).orElse(null),
                status.find("lag").map(Long::valueOf).orElse(null),
                Boolean.parseBoolean(status.text("replaying")),
                status.find("fault").orElse(null)));
      }
      statuses.sort(
          Comparator.comparing(ProjectionStatus::name).thenComparingInt(ProjectionStatus::segment));
      return statuses;
    } catch (IOException e) {
      throw lost(e, "Ask again.");
    }
  }

  /**
   * Resets a projection, and returns the segments in which it did.
   *
   * @param point null for the current rows
   */
  public List<Long> reset(String projection, @Nullable String point) {
    String target =
        "/v1/projections/%s/reset?%s"
            .formatted(
                NodeClient.encode(projection),
                point == null ? "rows=true" : "to=" + NodeClient.encode(point));
    try {
      List<Long> segments = new ArrayList<>();
      for (Fields part :
          answer(endpoint.post(target, "application/json", new byte[0], readLimit)).list("reset")) {
        segments.add(part.number("segment"));
      }
      return segments;
    } catch (IOException e) {
      throw lost(e, "It may or may not have reset the projection. Reset it again.");
    }
  }

  private static Fields answer(HttpURLConnection connection) throws IOException {
    try (InputStream body = connection.getInputStream()) {
      return Fields.parse(body.readAllBytes());
    }
  }

  private NoAnswerException lost(IOException cause, String advice) {
    return new NoAnswerException(
        "The node at %s did not answer (%s). %s"
            .formatted(endpoint.url(), cause.getMessage(), advice),
        cause);
  }
}
