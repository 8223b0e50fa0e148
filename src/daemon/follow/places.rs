//! Where the game writes its log.

use std::path::{Path, PathBuf};

use super::log_names::{UNIX_LOG, WINDOWS_LOG};

const GAME: &str = "Steel Crate Games/Keep Talking and Nobody Explodes";
const PROTON_PROFILE: &str = "steamapps/compatdata/341800/pfx/drive_c/users/steamuser";
const FLATPAK_HOME: &str = ".var/app/com.valvesoftware.Steam";

/// Every place for this computer. Empty if there is no home folder.
pub fn default_log_paths() -> Vec<PathBuf> {
    let Some(home) = std::env::home_dir() else { return Vec::new() };
    let config = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
    let config = config.filter(|folder| folder.is_absolute());
    places(std::env::consts::OS, &home, config.as_deref())
}

fn places(system: &str, home: &Path, config: Option<&Path>) -> Vec<PathBuf> {
    let found = match system {
        "windows" => vec![windows_log(home)],
        "macos" => vec![home.join("Library/Logs/Unity").join(UNIX_LOG)],
        _ => linux_places(home, config),
    };
    // This gives Windows its own separators.
    found.iter().map(|path| path.components().collect()).collect()
}

fn windows_log(profile: &Path) -> PathBuf {
    profile.join("AppData/LocalLow").join(GAME).join(WINDOWS_LOG)
}

fn linux_log(config: &Path) -> PathBuf {
    config.join("unity3d").join(GAME).join(UNIX_LOG)
}

/// Those of the native game, and then those of the Windows game under Proton.
fn linux_places(home: &Path, config: Option<&Path>) -> Vec<PathBuf> {
    let flatpak_home = home.join(FLATPAK_HOME);
    let usual_config = home.join(".config");
    let mut found = vec![linux_log(&usual_config), linux_log(&flatpak_home.join(".config"))];
    if let Some(config) = config
        && config != usual_config
    {
        found.push(linux_log(config));
    }

    let usual_steam = home.join(".local/share/Steam");
    let other_steam = home.join(".steam/steam");
    // The second is often a link to the first, and one file must not count as two.
    let is_same_steam = usual_steam.exists() && other_steam.is_symlink();
    let mut steams = vec![usual_steam, flatpak_home.join(".local/share/Steam")];
    if !is_same_steam {
        steams.push(other_steam);
    }
    for steam in steams {
        found.push(windows_log(&steam.join(PROTON_PROFILE)));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_places() {
        for (system, place) in [
            ("windows", "AppData/LocalLow/GAME/output_log.txt"),
            ("macos", "Library/Logs/Unity/Player.log"),
            ("linux", ".config/unity3d/GAME/Player.log"),
            ("linux", "elsewhere/unity3d/GAME/Player.log"),
            ("linux", ".var/app/com.valvesoftware.Steam/.config/unity3d/GAME/Player.log"),
            (
                "linux",
                ".local/share/Steam/steamapps/compatdata/341800/pfx/drive_c/users/steamuser/AppData/LocalLow/GAME/output_log.txt",
            ),
        ] {
            let home = Path::new("home");
            let wanted = home
                .join(place.replace("GAME", "Steel Crate Games/Keep Talking and Nobody Explodes"));
            assert!(
                places(system, home, Some(&home.join("elsewhere"))).contains(&wanted),
                "{place}"
            );
        }
    }
}
