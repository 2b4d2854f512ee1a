/** What nodes and workers must agree on, beyond the messages: names, headers and time limits. */
@NullMarked
package io.belfry.wire;

import org.jspecify.annotations.NullMarked;
