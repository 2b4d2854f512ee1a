/** Reads flags, variables and YAML files into the same values, and those into API messages. */
@NullMarked
package io.belfry.node.cli.input;

import org.jspecify.annotations.NullMarked;
