/** For users' unit tests. Start with {@link io.belfry.testkit.TestKit}. */
@NullMarked
package io.belfry.testkit;

import org.jspecify.annotations.NullMarked;
