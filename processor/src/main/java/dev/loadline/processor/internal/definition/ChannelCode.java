package dev.loadline.processor.internal.definition;

import dev.loadline.processor.dataset.Channel;

/** The parts of a channel that see whole records. */
public final class ChannelCode {

  private ChannelCode() {}

  /** Whether the channel has a filter, a calculator or a publisher. */
  public static boolean isIn(Channel channel) {
    return channel.where().isPresent()
        || channel.deleteWhere().isPresent()
        || channel.publisher().isPresent()
        || !channel.calculators().isEmpty();
  }
}
