/** Who a caller is, what it may do, and the node's TLS. */
@NullMarked
package io.belfry.node.security;

import org.jspecify.annotations.NullMarked;
