package kea.jvm.runtime;

/** Unwinds a thread whose process is dead. It is never a finding. */
public final class ProcessKilled extends Error {
  private static final long serialVersionUID = 1;

  public ProcessKilled() {
    super("the app's process was killed", null, false, false);
  }
}
