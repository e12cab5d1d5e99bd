package kea.jvm.system.process;

import java.util.Map;

/** The changes of behaviour that Android applies only to apps that target some level or later. */
final class CompatChanges {
  private static final int NEVER = Integer.MAX_VALUE;

  /** Each change that code in the app's process asks about, and the first level that gets it. */
  private static final Map<Long, Integer> FIRST_TARGET =
      Map.ofEntries(
          Map.entry(37756858L, 28), // STATICLAYOUT_FALLBACK_LINESPACING
          Map.entry(149924527L, 29), // DEFAULT_SCOPED_STORAGE
          Map.entry(150939131L, 30), // ADD_CONTENT_OBSERVER_FLAGS
          Map.entry(148180766L, 30), // CALL_BACK_ON_CHANGED_LISTENER_WITH_SWITCHED_OP_CHANGE
          Map.entry(147798919L, 30), // CHANGE_TEXT_TOASTS_IN_THE_SYSTEM
          Map.entry(147340954L, 30), // THROW_SECURITY_EXCEPTIONS
          Map.entry(163400105L, 31), // AUTOFILL_NON_TEXT_REQUIRES_ON_RECEIVE_CONTENT_LISTENER
          Map.entry(170233598L, 31), // DISALLOW_DUPLICATE_FIELD_IN_SKELETON
          Map.entry(160794467L, 31), // PENDING_INTENT_EXPLICIT_MUTABILITY_REQUIRED
          Map.entry(183155436L, 33), // ALWAYS_USE_CONTEXT_USER
          Map.entry(210923482L, 33), // BORINGLAYOUT_FALLBACK_LINESPACING
          Map.entry(78294732L, 33), // CALL_ACTIVITY_RESULT_BEFORE_RESUME
          Map.entry(203800354L, 33), // MEDIA_CONTROL_SESSION_ACTIONS
          Map.entry(236704164L, 34), // BLOCK_MUTABLE_IMPLICIT_PENDING_INTENT
          Map.entry(242716250L, 34), // VALIDATE_ZIP_PATH_FOR_PATH_TRAVERSAL
          Map.entry(132649864L, NEVER), // FORCE_ENABLE_SCOPED_STORAGE
          Map.entry(237531167L, NEVER)); // OVERRIDE_SANDBOX_VIEW_BOUNDS_APIS

  private CompatChanges() {}

  static long[] disabledFor(int targetSdk) {
    return FIRST_TARGET.entrySet().stream()
        .filter(change -> targetSdk < change.getValue())
        .mapToLong(Map.Entry::getKey)
        .sorted()
        .toArray();
  }
}
