export const INSTALL_ADVICE =
  'install bubblewrap 0.8 or later: `apt install bubblewrap`, `dnf install bubblewrap` or `pacman -S bubblewrap`';

export const NAMESPACE_ADVICE =
  'bubblewrap needs user namespaces: on Ubuntu 24.04 and later, give `bwrap` an AppArmor profile with `userns`; ' +
  'elsewhere, check `sysctl user.max_user_namespaces kernel.unprivileged_userns_clone`; ' +
  'in a container, lift its seccomp and AppArmor profiles; a sandbox cannot start inside another';
