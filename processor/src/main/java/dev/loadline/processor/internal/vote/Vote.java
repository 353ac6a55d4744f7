package dev.loadline.processor.internal.vote;

import dev.loadline.processor.command.Outcome;
import java.util.Map;

/**
 * What a segment says of a joint command. It also says that the segment has committed all that it
 * had to answer before that command. An attempt goes by the offset of its coordinator's vote.
 *
 * @param stream the id of the command stream
 * @param command the command's offset in the stream's first partition
 */
public record Vote(int segment, String stream, long command, Choice choice) {

  /** The four things that a segment can say. */
  public sealed interface Choice {}

  /**
   * The segment's part is prepared, and its rows are in the log.
   *
   * @param attempt {@link #OPENS} from the coordinator
   * @param dataset the number of the dataset's declaration that it ran under
   * @param entry the number that its answer has in its journal
   * @param digests what must be equal in all segments, by what a person would call it
   */
  public record Yes(long attempt, long dataset, long entry, Map<String, String> digests)
      implements Choice {
    public static final long OPENS = -1;
  }

  /** The command is to fail, unless all have agreed to it. */
  public record No(Outcome failure) implements Choice {}

  /** The attempt ran under an older dataset, and the coordinator is to make another. */
  public record Again(long attempt) implements Choice {}

  /** The segment has come this far, and takes back its part in any undecided attempt. */
  public record Reached() implements Choice {}
}
