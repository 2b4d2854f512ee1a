/** Certificates and tokens in files that change, for the client and the node alike. */
@NullMarked
package io.belfry.client.security;

import org.jspecify.annotations.NullMarked;
