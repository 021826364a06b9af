"""What the app's Info.plist tells the Finder."""

from bandit_core.game.saved import SUFFIX

IDENTIFIER = "org.bandit-arcade.app"
_GAME = "org.bandit-arcade.game"
INFO = {
    "NSPrincipalClass": "NSApplication",
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": _GAME,
            "UTTypeDescription": "Bandit Arcade game",
            "UTTypeConformsTo": ["public.data"],
            "UTTypeTagSpecification": {"public.filename-extension": [SUFFIX.removeprefix(".")]},
        }
    ],
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Bandit Arcade game",
            "CFBundleTypeRole": "Editor",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [_GAME],
        }
    ],
}
