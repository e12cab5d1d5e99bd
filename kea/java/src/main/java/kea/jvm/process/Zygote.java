package kea.jvm.process;

import java.util.ArrayList;
import java.util.List;

/**
 * Gives each new process the framework's static state as it was before any app ran, as a fork of
 * Android's zygote does, while the classes and their compiled code stay.
 */
public final class Zygote {
  private static final List<Class<?>> PRELOADED = new ArrayList<>();
  private static final List<Snapshot> SNAPSHOTS = new ArrayList<>();
  private static final List<Runnable> CLEAN_UPS = new ArrayList<>();
  private static final List<Class<?>> THREAD_OWNERS = new ArrayList<>();
  private static boolean isReady;

  private Zygote() {}

  /** Called by each linked class that has static state, at the end of its initializer. */
  public static void initialized(Class<?> type) {
    synchronized (SNAPSHOTS) {
      if (!isReady) {
        PRELOADED.add(type);
        return;
      }
    }
    Snapshot snapshot = Snapshot.ofStatics(type);
    synchronized (SNAPSHOTS) {
      SNAPSHOTS.add(snapshot);
      if (snapshot.holdsThreads()) {
        THREAD_OWNERS.add(type);
      }
    }
  }

  /** Ends the boot. What the classes hold now is what every process starts with. */
  static void finishPreloading() {
    synchronized (SNAPSHOTS) {
      isReady = true;
    }
    PRELOADED.forEach(Zygote::initialized);
  }

  /** Adds a step to each restore, for what the kernel would free or no snapshot can hold. */
  public static void afterEachProcess(Runnable cleanUp) {
    synchronized (SNAPSHOTS) {
      CLEAN_UPS.add(cleanUp);
    }
  }

  /** Initializes again the classes that start threads. A new process calls this for itself. */
  public static void renewThreads() {
    List<Class<?>> owners;
    synchronized (SNAPSHOTS) {
      owners = List.copyOf(THREAD_OWNERS);
    }
    owners.forEach(type -> Hidden.call(type, null, "__staticInitializer__"));
  }

  static void restore() {
    List<Runnable> steps = new ArrayList<>();
    synchronized (SNAPSHOTS) {
      SNAPSHOTS.forEach(snapshot -> steps.add(snapshot::restore));
      steps.addAll(CLEAN_UPS);
    }
    steps.forEach(Runnable::run);
  }
}
