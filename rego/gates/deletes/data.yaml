# Deleting one of these, or everything in it, is denied.
vital_folders: [
  /, /bin, /boot, /dev, /etc, /home, /lib, /lib32, /lib64, /media, /mnt, /opt, /proc, /root, /run, /sbin, /snap, /srv,
  /sys, /usr, /usr/bin, /usr/lib, /usr/local, /usr/sbin, /usr/share, /var, /var/lib, /var/log, /Applications,
  /Library, /System, /Users, /Volumes, /etc/passwd, /etc/shadow, "",
]
# So is a recursive delete of a path that matches this.
vital_pattern: >-
  ^(/private)?/(etc|boot|bin|sbin|lib|lib64|usr|var/lib|System)/|^/(home|Users)/[^/]+$|(?i:^[a-z]:/(windows|program files|programdata$|users(/[^/]+)?$|$))

# In a container or on another machine, these hold nothing of worth.
scratch_folders: [/tmp/, /var/tmp/, /var/cache/, /var/lib/apt/lists/]

# Below the home folder: a client's record of one team, list of tasks or job, and one of its notes.
client_records: [".claude/{teams,tasks,todos,jobs}/**", ".claude*/projects/*/memory/*.md"]
