package io.belfry.benchmarks.testbed;

/**
 * The place of one process in the {@link Network}.
 *
 * @param number from 1, within its role
 * @param index from 1, among all
 * @param address where it really listens
 * @param port the first of its {@link #PORTS} ports
 */
public record Host(Role role, int number, int index, String address, int port) {
  static final int PORTS = 3;

  /** The host name by which the other processes know it. */
  public String name() {
    return role.word() + "-" + number;
  }

  /** One of its ports, as the other processes name it. */
  public String named(int offset) {
    return name() + ":" + (port + offset);
  }

  /** One of its ports, past every relay. */
  public String direct(int offset) {
    return address + ":" + (port + offset);
  }
}
