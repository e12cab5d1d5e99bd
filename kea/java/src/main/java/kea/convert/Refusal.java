package kea.convert;

/** The APK cannot be converted, for a reason that is written for the user. */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  Refusal(String reason) {
    super(reason);
  }
}
