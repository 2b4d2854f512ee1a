/** The {@code belfry} command. {@code Cli} lists its subcommands. */
@NullMarked
package io.belfry.node.cli;

import org.jspecify.annotations.NullMarked;
