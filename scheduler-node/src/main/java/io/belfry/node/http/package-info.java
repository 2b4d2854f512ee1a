/** The HTTP port: the API as JSON, the console's files, metrics and probes. */
@NullMarked
package io.belfry.node.http;

import org.jspecify.annotations.NullMarked;
