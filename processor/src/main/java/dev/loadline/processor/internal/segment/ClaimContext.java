package dev.loadline.processor.internal.segment;

import dev.loadline.processor.internal.cluster.version.DatasetVersionCheck;
import dev.loadline.processor.internal.command.routing.SharedCommands;
import dev.loadline.processor.internal.vote.Votes;
import org.jspecify.annotations.Nullable;

/**
 * What the claims of all of a node's segments share.
 *
 * @param votes null if there is only one segment
 */
record ClaimContext(
    LoaderPorts ports,
    SharedCommands commands,
    DatasetVersionCheck versionCheck,
    @Nullable Votes votes) {}
