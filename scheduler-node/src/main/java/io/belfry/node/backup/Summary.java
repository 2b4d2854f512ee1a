package io.belfry.node.backup;

import io.belfry.core.backup.Inventory;
import io.belfry.internal.v1.ExportHeader;

/** What an export file holds. */
public record Summary(ExportHeader header, Inventory inventory) {}
