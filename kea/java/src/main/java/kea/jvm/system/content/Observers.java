package kea.jvm.system.content;

import android.content.ContentResolver;
import android.database.IContentObserver;
import android.net.Uri;
import android.os.Build;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import kea.jvm.binder.Call;
import kea.jvm.process.Blame;
import kea.jvm.system.packages.InstalledApp;
import kea.jvm.system.process.Processes;

/** The calls of {@code IContentService} that tell of changed content. */
public final class Observers {
  private record Entry(Uri uri, boolean withDescendants, IContentObserver observer) {}

  private final InstalledApp app;
  private final Providers providers;
  private final BinderThread binderThread;
  private final List<Entry> entries = new ArrayList<>();
  private final List<Consumer<Uri>> watchers = new ArrayList<>();

  public Observers(InstalledApp app, Providers providers, Processes processes) {
    this.app = app;
    this.providers = providers;
    binderThread = new BinderThread(processes);
    processes.onEnd(end -> entries.clear());
  }

  /** Adds a part of the system that hears of every change. */
  public void onChange(Consumer<Uri> watcher) {
    watchers.add(watcher);
  }

  /** A change reaches the observers of its URI and below, and those above that asked for it. */
  public static boolean reaches(Uri changed, Uri observed, boolean withDescendants) {
    return Objects.equals(changed.getAuthority(), observed.getAuthority())
        && reaches(changed.getPathSegments(), observed.getPathSegments(), withDescendants);
  }

  static boolean reaches(List<String> change, List<String> watch, boolean withDescendants) {
    int shared = Math.min(change.size(), watch.size());
    return change.subList(0, shared).equals(watch.subList(0, shared))
        && (withDescendants || change.size() <= watch.size());
  }

  @Call
  void registerContentObserver(Uri uri, boolean withDescendants, IContentObserver observer) {
    requireProvider(uri);
    entries.add(new Entry(uri, withDescendants, observer));
  }

  @Call
  void unregisterContentObserver(IContentObserver observer) {
    entries.removeIf(entry -> entry.observer() == observer);
  }

  @Call
  void notifyChange(Uri[] uris, IContentObserver source, boolean tellsSource, int flags) {
    List<Uri> changed = List.of(uris);
    changed.forEach(this::requireProvider);
    for (Entry entry : entries) {
      boolean isSource = entry.observer() == source;
      Uri[] heard = changed.stream().filter(uri -> hears(entry, uri, flags)).toArray(Uri[]::new);
      if (heard.length > 0 && (tellsSource || !isSource)) {
        binderThread.send(thread -> entry.observer().onChangeEtc(isSource, heard, flags, 0));
      }
    }
    watchers.forEach(changed::forEach);
  }

  private static boolean hears(Entry entry, Uri uri, int flags) {
    boolean isSkipped =
        (flags & ContentResolver.NOTIFY_SKIP_NOTIFY_FOR_DESCENDANTS) != 0
            && entry.withDescendants()
            && entry.uri().getPathSegments().size() >= uri.getPathSegments().size();
    return !isSkipped && reaches(uri, entry.uri(), entry.withDescendants());
  }

  private void requireProvider(Uri uri) {
    boolean exists = providers.exists(uri.getAuthority());
    if (!exists && app.targetSdk() >= Build.VERSION_CODES.O) {
      throw Blame.onApp(
          new SecurityException(
              "Failed to find provider "
                  + uri.getAuthority()
                  + " for user 0; expected to find a valid ContentProvider for this authority"));
    }
  }
}
