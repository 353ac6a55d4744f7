package dev.loadline.processor.internal.ingest.split;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How the fields of some records suit a topic. It lets a log's source read each record as if it
 * came alone, whichever others share its header.
 *
 * @param lacking names to add to the header, so that each record answers for what it lacks
 * @param decisive the fields that change how a record without them would be read
 * @param problem why a record that has all these fields is a bad one
 * @param keyFields where a key that is one plain value goes, by name. Empty if it can go nowhere
 * @param keyInputs the fields from which any channel makes a part of its key
 */
public record HeaderFit(
    List<String> lacking,
    BitSet decisive,
    Optional<String> problem,
    Set<String> keyFields,
    Set<String> keyInputs) {

  /** A fetch that can tell. */
  public interface Judge {
    HeaderFit fitOf(List<String> fields);
  }
}
