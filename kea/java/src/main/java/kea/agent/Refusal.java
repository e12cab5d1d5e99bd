package kea.agent;

/** The device cannot do what was asked, and nothing was done. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String why) {
    super(why);
  }
}
