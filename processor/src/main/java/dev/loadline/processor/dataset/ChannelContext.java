package dev.loadline.processor.dataset;

import dev.loadline.processor.command.OperationContext;
import dev.loadline.store.Tables;
import java.util.Optional;

/** What a channel's calculators, filters and publisher can consult. */
public interface ChannelContext {

  OperationContext operation();

  /** The tables as the operation's earlier steps left them, without this batch's topics. */
  Tables tables();

  /** The file that the record came from. */
  Optional<String> file();
}
