/** Shows API messages as tables, sentences or JSON. */
@NullMarked
package io.belfry.node.cli.output;

import org.jspecify.annotations.NullMarked;
