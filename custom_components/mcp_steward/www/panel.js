var Gs=Object.defineProperty;var Fs=Object.getOwnPropertyDescriptor;var p=(n,t,e,s)=>{for(var i=s>1?void 0:s?Fs(t,e):t,a=n.length-1,r;a>=0;a--)(r=n[a])&&(i=(s?r(t,e,i):r(i))||i);return s&&i&&Gs(t,e,i),i};var Ve=globalThis,Ge=Ve.ShadowRoot&&(Ve.ShadyCSS===void 0||Ve.ShadyCSS.nativeShadow)&&"adoptedStyleSheets"in Document.prototype&&"replace"in CSSStyleSheet.prototype,St=Symbol(),Zt=new WeakMap,Te=class{constructor(t,e,s){if(this._$cssResult$=!0,s!==St)throw Error("CSSResult is not constructable. Use `unsafeCSS` or `css` instead.");this.cssText=t,this.t=e}get styleSheet(){let t=this.o,e=this.t;if(Ge&&t===void 0){let s=e!==void 0&&e.length===1;s&&(t=Zt.get(e)),t===void 0&&((this.o=t=new CSSStyleSheet).replaceSync(this.cssText),s&&Zt.set(e,t))}return t}toString(){return this.cssText}},Yt=n=>new Te(typeof n=="string"?n:n+"",void 0,St),Ee=(n,...t)=>{let e=n.length===1?n[0]:t.reduce((s,i,a)=>s+(r=>{if(r._$cssResult$===!0)return r.cssText;if(typeof r=="number")return r;throw Error("Value passed to 'css' function must be a 'css' function result: "+r+". Use 'unsafeCSS' to pass non-literal values, but take care to ensure page security.")})(i)+n[a+1],n[0]);return new Te(e,n,St)},Qt=(n,t)=>{if(Ge)n.adoptedStyleSheets=t.map(e=>e instanceof CSSStyleSheet?e:e.styleSheet);else for(let e of t){let s=document.createElement("style"),i=Ve.litNonce;i!==void 0&&s.setAttribute("nonce",i),s.textContent=e.cssText,n.appendChild(s)}},Tt=Ge?n=>n:n=>n instanceof CSSStyleSheet?(t=>{let e="";for(let s of t.cssRules)e+=s.cssText;return Yt(e)})(n):n;var{is:Ks,defineProperty:Js,getOwnPropertyDescriptor:Zs,getOwnPropertyNames:Ys,getOwnPropertySymbols:Qs,getPrototypeOf:Xs}=Object,Fe=globalThis,Xt=Fe.trustedTypes,en=Xt?Xt.emptyScript:"",tn=Fe.reactiveElementPolyfillSupport,Pe=(n,t)=>n,ze={toAttribute(n,t){switch(t){case Boolean:n=n?en:null;break;case Object:case Array:n=n==null?n:JSON.stringify(n)}return n},fromAttribute(n,t){let e=n;switch(t){case Boolean:e=n!==null;break;case Number:e=n===null?null:Number(n);break;case Object:case Array:try{e=JSON.parse(n)}catch{e=null}}return e}},Ke=(n,t)=>!Ks(n,t),es={attribute:!0,type:String,converter:ze,reflect:!1,useDefault:!1,hasChanged:Ke};Symbol.metadata??=Symbol("metadata"),Fe.litPropertyMetadata??=new WeakMap;var Z=class extends HTMLElement{static addInitializer(t){this._$Ei(),(this.l??=[]).push(t)}static get observedAttributes(){return this.finalize(),this._$Eh&&[...this._$Eh.keys()]}static createProperty(t,e=es){if(e.state&&(e.attribute=!1),this._$Ei(),this.prototype.hasOwnProperty(t)&&((e=Object.create(e)).wrapped=!0),this.elementProperties.set(t,e),!e.noAccessor){let s=Symbol(),i=this.getPropertyDescriptor(t,s,e);i!==void 0&&Js(this.prototype,t,i)}}static getPropertyDescriptor(t,e,s){let{get:i,set:a}=Zs(this.prototype,t)??{get(){return this[e]},set(r){this[e]=r}};return{get:i,set(r){let u=i?.call(this);a?.call(this,r),this.requestUpdate(t,u,s)},configurable:!0,enumerable:!0}}static getPropertyOptions(t){return this.elementProperties.get(t)??es}static _$Ei(){if(this.hasOwnProperty(Pe("elementProperties")))return;let t=Xs(this);t.finalize(),t.l!==void 0&&(this.l=[...t.l]),this.elementProperties=new Map(t.elementProperties)}static finalize(){if(this.hasOwnProperty(Pe("finalized")))return;if(this.finalized=!0,this._$Ei(),this.hasOwnProperty(Pe("properties"))){let e=this.properties,s=[...Ys(e),...Qs(e)];for(let i of s)this.createProperty(i,e[i])}let t=this[Symbol.metadata];if(t!==null){let e=litPropertyMetadata.get(t);if(e!==void 0)for(let[s,i]of e)this.elementProperties.set(s,i)}this._$Eh=new Map;for(let[e,s]of this.elementProperties){let i=this._$Eu(e,s);i!==void 0&&this._$Eh.set(i,e)}this.elementStyles=this.finalizeStyles(this.styles)}static finalizeStyles(t){let e=[];if(Array.isArray(t)){let s=new Set(t.flat(1/0).reverse());for(let i of s)e.unshift(Tt(i))}else t!==void 0&&e.push(Tt(t));return e}static _$Eu(t,e){let s=e.attribute;return s===!1?void 0:typeof s=="string"?s:typeof t=="string"?t.toLowerCase():void 0}constructor(){super(),this._$Ep=void 0,this.isUpdatePending=!1,this.hasUpdated=!1,this._$Em=null,this._$Ev()}_$Ev(){this._$ES=new Promise(t=>this.enableUpdating=t),this._$AL=new Map,this._$E_(),this.requestUpdate(),this.constructor.l?.forEach(t=>t(this))}addController(t){(this._$EO??=new Set).add(t),this.renderRoot!==void 0&&this.isConnected&&t.hostConnected?.()}removeController(t){this._$EO?.delete(t)}_$E_(){let t=new Map,e=this.constructor.elementProperties;for(let s of e.keys())this.hasOwnProperty(s)&&(t.set(s,this[s]),delete this[s]);t.size>0&&(this._$Ep=t)}createRenderRoot(){let t=this.shadowRoot??this.attachShadow(this.constructor.shadowRootOptions);return Qt(t,this.constructor.elementStyles),t}connectedCallback(){this.renderRoot??=this.createRenderRoot(),this.enableUpdating(!0),this._$EO?.forEach(t=>t.hostConnected?.())}enableUpdating(t){}disconnectedCallback(){this._$EO?.forEach(t=>t.hostDisconnected?.())}attributeChangedCallback(t,e,s){this._$AK(t,s)}_$ET(t,e){let s=this.constructor.elementProperties.get(t),i=this.constructor._$Eu(t,s);if(i!==void 0&&s.reflect===!0){let a=(s.converter?.toAttribute!==void 0?s.converter:ze).toAttribute(e,s.type);this._$Em=t,a==null?this.removeAttribute(i):this.setAttribute(i,a),this._$Em=null}}_$AK(t,e){let s=this.constructor,i=s._$Eh.get(t);if(i!==void 0&&this._$Em!==i){let a=s.getPropertyOptions(i),r=typeof a.converter=="function"?{fromAttribute:a.converter}:a.converter?.fromAttribute!==void 0?a.converter:ze;this._$Em=i;let u=r.fromAttribute(e,a.type);this[i]=u??this._$Ej?.get(i)??u,this._$Em=null}}requestUpdate(t,e,s,i=!1,a){if(t!==void 0){let r=this.constructor;if(i===!1&&(a=this[t]),s??=r.getPropertyOptions(t),!((s.hasChanged??Ke)(a,e)||s.useDefault&&s.reflect&&a===this._$Ej?.get(t)&&!this.hasAttribute(r._$Eu(t,s))))return;this.C(t,e,s)}this.isUpdatePending===!1&&(this._$ES=this._$EP())}C(t,e,{useDefault:s,reflect:i,wrapped:a},r){s&&!(this._$Ej??=new Map).has(t)&&(this._$Ej.set(t,r??e??this[t]),a!==!0||r!==void 0)||(this._$AL.has(t)||(this.hasUpdated||s||(e=void 0),this._$AL.set(t,e)),i===!0&&this._$Em!==t&&(this._$Eq??=new Set).add(t))}async _$EP(){this.isUpdatePending=!0;try{await this._$ES}catch(e){Promise.reject(e)}let t=this.scheduleUpdate();return t!=null&&await t,!this.isUpdatePending}scheduleUpdate(){return this.performUpdate()}performUpdate(){if(!this.isUpdatePending)return;if(!this.hasUpdated){if(this.renderRoot??=this.createRenderRoot(),this._$Ep){for(let[i,a]of this._$Ep)this[i]=a;this._$Ep=void 0}let s=this.constructor.elementProperties;if(s.size>0)for(let[i,a]of s){let{wrapped:r}=a,u=this[i];r!==!0||this._$AL.has(i)||u===void 0||this.C(i,void 0,a,u)}}let t=!1,e=this._$AL;try{t=this.shouldUpdate(e),t?(this.willUpdate(e),this._$EO?.forEach(s=>s.hostUpdate?.()),this.update(e)):this._$EM()}catch(s){throw t=!1,this._$EM(),s}t&&this._$AE(e)}willUpdate(t){}_$AE(t){this._$EO?.forEach(e=>e.hostUpdated?.()),this.hasUpdated||(this.hasUpdated=!0,this.firstUpdated(t)),this.updated(t)}_$EM(){this._$AL=new Map,this.isUpdatePending=!1}get updateComplete(){return this.getUpdateComplete()}getUpdateComplete(){return this._$ES}shouldUpdate(t){return!0}update(t){this._$Eq&&=this._$Eq.forEach(e=>this._$ET(e,this[e])),this._$EM()}updated(t){}firstUpdated(t){}};Z.elementStyles=[],Z.shadowRootOptions={mode:"open"},Z[Pe("elementProperties")]=new Map,Z[Pe("finalized")]=new Map,tn?.({ReactiveElement:Z}),(Fe.reactiveElementVersions??=[]).push("2.1.2");var Pt=globalThis,ts=n=>n,Je=Pt.trustedTypes,ss=Je?Je.createPolicy("lit-html",{createHTML:n=>n}):void 0,zt="$lit$",Y=`lit$${Math.random().toFixed(9).slice(2)}$`,Rt="?"+Y,sn=`<${Rt}>`,ce=document,Ne=()=>ce.createComment(""),je=n=>n===null||typeof n!="object"&&typeof n!="function",Nt=Array.isArray,ls=n=>Nt(n)||typeof n?.[Symbol.iterator]=="function",Et=`[ 	
\f\r]`,Re=/<(?:(!--|\/[^a-zA-Z])|(\/?[a-zA-Z][^>\s]*)|(\/?$))/g,ns=/-->/g,is=/>/g,re=RegExp(`>|${Et}(?:([^\\s"'>=/]+)(${Et}*=${Et}*(?:[^ 	
\f\r"'\`<>=]|("|')|))|$)`,"g"),as=/'/g,os=/"/g,cs=/^(?:script|style|textarea|title)$/i,jt=n=>(t,...e)=>({_$litType$:n,strings:t,values:e}),l=jt(1),Ot=jt(2),Qn=jt(3),R=Symbol.for("lit-noChange"),d=Symbol.for("lit-nothing"),rs=new WeakMap,le=ce.createTreeWalker(ce,129);function us(n,t){if(!Nt(n)||!n.hasOwnProperty("raw"))throw Error("invalid template strings array");return ss!==void 0?ss.createHTML(t):t}var ds=(n,t)=>{let e=n.length-1,s=[],i,a=t===2?"<svg>":t===3?"<math>":"",r=Re;for(let u=0;u<e;u++){let c=n[u],g,m,h=-1,v=0;for(;v<c.length&&(r.lastIndex=v,m=r.exec(c),m!==null);)v=r.lastIndex,r===Re?m[1]==="!--"?r=ns:m[1]!==void 0?r=is:m[2]!==void 0?(cs.test(m[2])&&(i=RegExp("</"+m[2],"g")),r=re):m[3]!==void 0&&(r=re):r===re?m[0]===">"?(r=i??Re,h=-1):m[1]===void 0?h=-2:(h=r.lastIndex-m[2].length,g=m[1],r=m[3]===void 0?re:m[3]==='"'?os:as):r===os||r===as?r=re:r===ns||r===is?r=Re:(r=re,i=void 0);let f=r===re&&n[u+1].startsWith("/>")?" ":"";a+=r===Re?c+sn:h>=0?(s.push(g),c.slice(0,h)+zt+c.slice(h)+Y+f):c+Y+(h===-2?u:f)}return[us(n,a+(n[e]||"<?>")+(t===2?"</svg>":t===3?"</math>":"")),s]},Oe=class n{constructor({strings:t,_$litType$:e},s){let i;this.parts=[];let a=0,r=0,u=t.length-1,c=this.parts,[g,m]=ds(t,e);if(this.el=n.createElement(g,s),le.currentNode=this.el.content,e===2||e===3){let h=this.el.content.firstChild;h.replaceWith(...h.childNodes)}for(;(i=le.nextNode())!==null&&c.length<u;){if(i.nodeType===1){if(i.hasAttributes())for(let h of i.getAttributeNames())if(h.endsWith(zt)){let v=m[r++],f=i.getAttribute(h).split(Y),T=/([.?@])?(.*)/.exec(v);c.push({type:1,index:a,name:T[2],strings:f,ctor:T[1]==="."?Ye:T[1]==="?"?Qe:T[1]==="@"?Xe:de}),i.removeAttribute(h)}else h.startsWith(Y)&&(c.push({type:6,index:a}),i.removeAttribute(h));if(cs.test(i.tagName)){let h=i.textContent.split(Y),v=h.length-1;if(v>0){i.textContent=Je?Je.emptyScript:"";for(let f=0;f<v;f++)i.append(h[f],Ne()),le.nextNode(),c.push({type:2,index:++a});i.append(h[v],Ne())}}}else if(i.nodeType===8)if(i.data===Rt)c.push({type:2,index:a});else{let h=-1;for(;(h=i.data.indexOf(Y,h+1))!==-1;)c.push({type:7,index:a}),h+=Y.length-1}a++}}static createElement(t,e){let s=ce.createElement("template");return s.innerHTML=t,s}};function ue(n,t,e=n,s){if(t===R)return t;let i=s!==void 0?e._$Co?.[s]:e._$Cl,a=je(t)?void 0:t._$litDirective$;return i?.constructor!==a&&(i?._$AO?.(!1),a===void 0?i=void 0:(i=new a(n),i._$AT(n,e,s)),s!==void 0?(e._$Co??=[])[s]=i:e._$Cl=i),i!==void 0&&(t=ue(n,i._$AS(n,t.values),i,s)),t}var Ze=class{constructor(t,e){this._$AV=[],this._$AN=void 0,this._$AD=t,this._$AM=e}get parentNode(){return this._$AM.parentNode}get _$AU(){return this._$AM._$AU}u(t){let{el:{content:e},parts:s}=this._$AD,i=(t?.creationScope??ce).importNode(e,!0);le.currentNode=i;let a=le.nextNode(),r=0,u=0,c=s[0];for(;c!==void 0;){if(r===c.index){let g;c.type===2?g=new be(a,a.nextSibling,this,t):c.type===1?g=new c.ctor(a,c.name,c.strings,this,t):c.type===6&&(g=new et(a,this,t)),this._$AV.push(g),c=s[++u]}r!==c?.index&&(a=le.nextNode(),r++)}return le.currentNode=ce,i}p(t){let e=0;for(let s of this._$AV)s!==void 0&&(s.strings!==void 0?(s._$AI(t,s,e),e+=s.strings.length-2):s._$AI(t[e])),e++}},be=class n{get _$AU(){return this._$AM?._$AU??this._$Cv}constructor(t,e,s,i){this.type=2,this._$AH=d,this._$AN=void 0,this._$AA=t,this._$AB=e,this._$AM=s,this.options=i,this._$Cv=i?.isConnected??!0}get parentNode(){let t=this._$AA.parentNode,e=this._$AM;return e!==void 0&&t?.nodeType===11&&(t=e.parentNode),t}get startNode(){return this._$AA}get endNode(){return this._$AB}_$AI(t,e=this){t=ue(this,t,e),je(t)?t===d||t==null||t===""?(this._$AH!==d&&this._$AR(),this._$AH=d):t!==this._$AH&&t!==R&&this._(t):t._$litType$!==void 0?this.$(t):t.nodeType!==void 0?this.T(t):ls(t)?this.k(t):this._(t)}O(t){return this._$AA.parentNode.insertBefore(t,this._$AB)}T(t){this._$AH!==t&&(this._$AR(),this._$AH=this.O(t))}_(t){this._$AH!==d&&je(this._$AH)?this._$AA.nextSibling.data=t:this.T(ce.createTextNode(t)),this._$AH=t}$(t){let{values:e,_$litType$:s}=t,i=typeof s=="number"?this._$AC(t):(s.el===void 0&&(s.el=Oe.createElement(us(s.h,s.h[0]),this.options)),s);if(this._$AH?._$AD===i)this._$AH.p(e);else{let a=new Ze(i,this),r=a.u(this.options);a.p(e),this.T(r),this._$AH=a}}_$AC(t){let e=rs.get(t.strings);return e===void 0&&rs.set(t.strings,e=new Oe(t)),e}k(t){Nt(this._$AH)||(this._$AH=[],this._$AR());let e=this._$AH,s,i=0;for(let a of t)i===e.length?e.push(s=new n(this.O(Ne()),this.O(Ne()),this,this.options)):s=e[i],s._$AI(a),i++;i<e.length&&(this._$AR(s&&s._$AB.nextSibling,i),e.length=i)}_$AR(t=this._$AA.nextSibling,e){for(this._$AP?.(!1,!0,e);t!==this._$AB;){let s=ts(t).nextSibling;ts(t).remove(),t=s}}setConnected(t){this._$AM===void 0&&(this._$Cv=t,this._$AP?.(t))}},de=class{get tagName(){return this.element.tagName}get _$AU(){return this._$AM._$AU}constructor(t,e,s,i,a){this.type=1,this._$AH=d,this._$AN=void 0,this.element=t,this.name=e,this._$AM=i,this.options=a,s.length>2||s[0]!==""||s[1]!==""?(this._$AH=Array(s.length-1).fill(new String),this.strings=s):this._$AH=d}_$AI(t,e=this,s,i){let a=this.strings,r=!1;if(a===void 0)t=ue(this,t,e,0),r=!je(t)||t!==this._$AH&&t!==R,r&&(this._$AH=t);else{let u=t,c,g;for(t=a[0],c=0;c<a.length-1;c++)g=ue(this,u[s+c],e,c),g===R&&(g=this._$AH[c]),r||=!je(g)||g!==this._$AH[c],g===d?t=d:t!==d&&(t+=(g??"")+a[c+1]),this._$AH[c]=g}r&&!i&&this.j(t)}j(t){t===d?this.element.removeAttribute(this.name):this.element.setAttribute(this.name,t??"")}},Ye=class extends de{constructor(){super(...arguments),this.type=3}j(t){this.element[this.name]=t===d?void 0:t}},Qe=class extends de{constructor(){super(...arguments),this.type=4}j(t){this.element.toggleAttribute(this.name,!!t&&t!==d)}},Xe=class extends de{constructor(t,e,s,i,a){super(t,e,s,i,a),this.type=5}_$AI(t,e=this){if((t=ue(this,t,e,0)??d)===R)return;let s=this._$AH,i=t===d&&s!==d||t.capture!==s.capture||t.once!==s.once||t.passive!==s.passive,a=t!==d&&(s===d||i);i&&this.element.removeEventListener(this.name,this,s),a&&this.element.addEventListener(this.name,this,t),this._$AH=t}handleEvent(t){typeof this._$AH=="function"?this._$AH.call(this.options?.host??this.element,t):this._$AH.handleEvent(t)}},et=class{constructor(t,e,s){this.element=t,this.type=6,this._$AN=void 0,this._$AM=e,this.options=s}get _$AU(){return this._$AM._$AU}_$AI(t){ue(this,t)}},ps={M:zt,P:Y,A:Rt,C:1,L:ds,R:Ze,D:ls,V:ue,I:be,H:de,N:Qe,U:Xe,B:Ye,F:et},nn=Pt.litHtmlPolyfillSupport;nn?.(Oe,be),(Pt.litHtmlVersions??=[]).push("3.3.3");var hs=(n,t,e)=>{let s=e?.renderBefore??t,i=s._$litPart$;if(i===void 0){let a=e?.renderBefore??null;s._$litPart$=i=new be(t.insertBefore(Ne(),a),a,void 0,e??{})}return i._$AI(n),i};var qt=globalThis,G=class extends Z{constructor(){super(...arguments),this.renderOptions={host:this},this._$Do=void 0}createRenderRoot(){let t=super.createRenderRoot();return this.renderOptions.renderBefore??=t.firstChild,t}update(t){let e=this.render();this.hasUpdated||(this.renderOptions.isConnected=this.isConnected),super.update(t),this._$Do=hs(e,this.renderRoot,this.renderOptions)}connectedCallback(){super.connectedCallback(),this._$Do?.setConnected(!0)}disconnectedCallback(){super.disconnectedCallback(),this._$Do?.setConnected(!1)}render(){return R}};G._$litElement$=!0,G.finalized=!0,qt.litElementHydrateSupport?.({LitElement:G});var an=qt.litElementPolyfillSupport;an?.({LitElement:G});(qt.litElementVersions??=[]).push("4.2.2");var y=n=>(t,e)=>{e!==void 0?e.addInitializer(()=>{customElements.define(n,t)}):customElements.define(n,t)};var on={attribute:!0,type:String,converter:ze,reflect:!1,hasChanged:Ke},rn=(n=on,t,e)=>{let{kind:s,metadata:i}=e,a=globalThis.litPropertyMetadata.get(i);if(a===void 0&&globalThis.litPropertyMetadata.set(i,a=new Map),s==="setter"&&((n=Object.create(n)).wrapped=!0),a.set(e.name,n),s==="accessor"){let{name:r}=e;return{set(u){let c=t.get.call(this);t.set.call(this,u),this.requestUpdate(r,c,n,!0,u)},init(u){return u!==void 0&&this.C(r,void 0,n,u),u}}}if(s==="setter"){let{name:r}=e;return function(u){let c=this[r];t.call(this,u),this.requestUpdate(r,c,n,!0,u)}}throw Error("Unsupported decorator location: "+s)};function x(n){return(t,e)=>typeof e=="object"?rn(n,t,e):((s,i,a)=>{let r=i.hasOwnProperty(a);return i.constructor.createProperty(a,s),r?Object.getOwnPropertyDescriptor(i,a):void 0})(n,t,e)}function w(n){return x({...n,state:!0,attribute:!1})}var ms={translation_notice:"Diese Texte wurden maschinell übersetzt. Korrekturen sind willkommen.",add:"Hinzufügen",all:"Alle",cancel:"Abbrechen",close:"Schließen",copied:"{name} kopiert",copy:"{name} kopieren",edit_item:"{name} bearbeiten",expires:"Läuft ab: {when}",loading:"Wird geladen…",menu:"Seitenleiste",more:"Mehr anzeigen",name:"Name",read_only_now:"Nur-Lesen ist an: Kein Assistent kann etwas steuern oder ändern.",remove_item:"{name} entfernen",save:"Speichern",saved:"Gespeichert",type_to_add:"Zum Hinzufügen tippen","tab.connect":"Verbinden","tab.approvals":"Freigaben","tab.timeline":"Verlauf","tab.health":"Zustand","tab.tools":"Werkzeuge","tab.policy":"Richtlinie","tab.settings":"Einstellungen","profile.read":"Lesen","profile.read_about":"Sieht Zustände, Verlauf und Konfiguration.","profile.control":"Steuern","profile.control_about":"Bedient auch Geräte. Schlösser, Alarmanlagen und Garagentore warten auf dich.","profile.build":"Bauen","profile.build_about":"Bedient auch Geräte und ändert die Konfiguration. Riskantes wartet auf dich.","auth.webhook":"Geheime URL","auth.webhook_about":"Funktioniert mit jeder App.","auth.key":"Bearer-Schlüssel","auth.key_about":"Hält das Geheimnis aus der URL heraus, für Apps, die Header senden können.","auth.oauth":"OAuth","auth.oauth_about":"Für Apps, die nach Client-ID und Secret fragen.","client.title":"Clients","client.add":"Client hinzufügen","client.none":"Noch keine Clients. Lege für jede App einen an.","client.profile":"Profil","client.auth":"Verbindet sich mit","client.redirects":"Weiterleitungs-URIs","client.redirects_about":"Wie die App sie anzeigt, durch Leerzeichen getrennt.","client.expires":"Läuft ab (optional)","client.compact":"Kompakte Werkzeugliste","client.compact_about":"Für kleine Modelle: angeheftete Werkzeuge und eine Suche für den Rest.","client.cameras":"Kameras","client.cameras_about":"Darf Kamerabilder und Screenshots sehen.","client.code":"Code-Modus","client.code_about":"Darf abgeschottetes Python ausführen, das seine Werkzeuge aufruft. Installiert ein Paket von 20 MB.","client.seen":"Zuletzt gesehen {when}","client.never_seen":"Noch nie gesehen","client.set_up":"Einrichten","client.rotate":"Geheimnis ersetzen","client.rotate_about":"{name} wird sofort getrennt, bis du es neu einrichtest.","client.revoke":"Widerrufen","client.revoke_about":"{name} verliert den Zugriff endgültig. Die Änderungen bleiben im Verlauf.","client.self_service":"Eine App kann sich auch selbst anmelden und dich um Zugriff bitten.","client.use_oauth":"OAuth nutzen","place.cloud":"Nabu Casa","place.external":"Internet","place.local":"Lokales Netz","place.lan":"LAN-Port","place.browser":"Wie in diesem Browser","setup.title":"{name} einrichten","setup.app":"App","setup.other":"Andere App","setup.address":"Adresse","setup.client_id":"Client-ID","setup.client_secret":"Client-Secret","setup.once":"Kopiere das Geheimnis jetzt. Es wird nicht erneut angezeigt.","setup.needs_public":"{app} verbindet sich aus dem Internet und braucht eine öffentliche HTTPS-Adresse. Dies ist keine.","setup.no_key":"Nutze für {app} eine geheime URL oder OAuth statt eines Schlüssels.","setup.about_webhook":"Behandle diese URL wie ein Passwort. Sie braucht keine Anmeldung: Zeigt die App den Home-Assistant-Login, brich ab.","setup.about_key":"Die App sendet den Schlüssel als Bearer-Token. Ist er verloren, bearbeite den Client und ersetze das Geheimnis.","setup.about_oauth":"Bei der Anmeldung öffnet die App dieses Panel, in dem du ihr Profil wählst.","steps.claude":"Öffne in Claude Anpassen → Konnektoren, füge einen eigenen Konnektor hinzu und füge die URL ein. Er gilt dann für Web, Desktop und Handy.","steps.desktop":"Um im eigenen Netz zu bleiben, ergänze dies in {file} und starte die App neu. Die Brücke mcp-remote braucht Node.js.","steps.chatgpt":"Aktiviere in den ChatGPT-Einstellungen den Entwicklermodus und erstelle eine App mit dieser URL. Wähle bei einer geheimen URL keine Authentifizierung.","steps.terminal":"Führe dies in einem Terminal aus.","steps.file":"Ergänze dies in {file}.","steps.vscode":"Führe „MCP: Open User Configuration“ in der Befehlspalette aus und ergänze dies.","steps.opencode":"Ergänze dies in {file}. In OpenCode 1 entfällt die Ebene „servers“.","steps.openwebui":"Öffne als Admin Settings → Integrations, füge einen MCP-Konnektor hinzu und füge die URL ein. Bei einer geheimen URL: Auth auf None.","steps.any":"Füge einen entfernten MCP-Server mit dieser URL hinzu. Der Transport ist Streamable HTTP.","check.title":"Verbindungsprüfung","check.about":"Geprüft werden nur die Einstellungen, ohne Anfrage. Eine Firewall oder ein Tunnel-Login bleibt unsichtbar.","check.fine":"Nichts in deinen Einstellungen steht einem Client im Weg.","check.no_external_url":"Es gibt keine Internetadresse, daher können sich Claude und ChatGPT nicht verbinden, Apps im eigenen Netz schon. Aktiviere den Fernzugriff von Nabu Casa oder trage unter Einstellungen → System → Netzwerk eine Adresse ein.","check.private_host":"Deine Internetadresse ist privat und für Claude und ChatGPT unerreichbar.","check.port":"Deine Internetadresse enthält einen Port. Gehostete Apps erreichen oft nur Port 443: Leite diesen weiter oder nutze einen Tunnel.","check.plain_http":"Deine Internetadresse nutzt reines HTTP. Gehostete Apps lehnen das ab, und Geheimnisse wären unverschlüsselt. Nutze HTTPS.","check.proxy_untrusted":"Ein Proxy scheint diese Adresse zu bedienen, doch Home Assistant vertraut keinem. Seine Anfragen erhalten 400 oder gelten als lokal. Aktiviere X-Forwarded-For in den HTTP-Einstellungen und vertraue dem Proxy.","check.proxy_refused":"In der letzten Stunde hat Home Assistant eine Anfrage wegen ihrer Proxy-Header abgelehnt. Prüfe die vertrauenswürdigen Proxys in den HTTP-Einstellungen.","check.local_only":"„Nur lokales Netz“ ist an, Anfragen aus dem Internet werden abgelehnt.","requests.title":"Letzte Anfragen","requests.none":"Keine seit dem Start von Home Assistant. Falls eine App es versucht hat, kam sie nicht bis hierher.","requests.unknown":"Unbekannter Absender","requests.forwarded":"über einen Proxy","authorize.title":"„{name}“ Zugriff auf dein Zuhause geben?","authorize.redirect":"Der Zugriff geht an:","authorize.document":"Der Name stammt von der Website der App.","authorize.preset":"Dieser Client wurde in diesem Panel angelegt.","authorize.registration":"Die App hat diesen Namen selbst gewählt, niemand hat ihn geprüft.","authorize.caution":"Erlaube es nur, wenn du diese Anmeldung gerade selbst gestartet hast.","authorize.allow":"Erlauben","approvals.asks":"{name} fragt an","approvals.approve":"Freigeben","approvals.deny":"Ablehnen","approvals.always":"Immer erlauben","approvals.always_about":"„Immer“ gilt nur für genau diese Änderung dieses Clients.","approvals.none":"Nichts wartet","approvals.none_about":"Will ein Assistent eine Tür öffnen oder etwas Unumkehrbares tun, fragt er zuerst hier.","approvals.all":"Alle wartenden Änderungen","change.reason":"Angegebener Grund","change.waits_for":"Was deine Freigabe braucht","change.refused_for":"Was abgelehnt wird","change.route":"Über {route}","change.arguments":"Die genaue Anfrage","change.unchanged":"Es würde sich nichts ändern.","status.applied":"Ausgeführt","status.needs_restart":"Neustart nötig","status.unchanged":"Unverändert","status.pending_approval":"Wartet","status.running":"Läuft","status.outcome_unknown":"Ergebnis unbekannt","status.failed":"Fehlgeschlagen","status.denied":"Abgelehnt","status.expired":"Abgelaufen","status.void":"Hinfällig","status.undone":"Rückgängig gemacht","status.ok":"Beantwortet","chart.title":"Die letzten 24 Stunden","chart.calls":"Aufrufe","chart.latency":"Mittlere Dauer","timeline.changes":"Änderungen","timeline.calls":"Aufrufe","timeline.show":"Anzeigen","timeline.who":"Wer","timeline.status":"Status","timeline.search":"Suchen","timeline.none":"Keine Einträge.","timeline.newer":"Neuere","timeline.older":"Ältere","timeline.undo":"Rückgängig","timeline.undo_title":"Diese Änderung rückgängig machen?","health.title":"Befunde","health.about":"Was in deinem Zuhause defekt, veraltet oder ungenutzt ist. Jede Korrektur siehst du vorher und kannst sie rückgängig machen.","health.none":"Nichts gefunden.","health.skipped":"Nicht vollständig geprüft: {what}","health.again":"Erneut prüfen","health.fix":"Korrektur ansehen","health.apply":"Anwenden","health.also":"Auch: {others}","health.near":"Vielleicht {names}","health.tidiness":"Auch nach Unordnung suchen","health.schedule":"Geplante Prüfung","health.schedule_about":"Prüfen und unter Reparaturen melden","health.never":"Nie","health.every":"Alle {hours} Stunden","severity.error":"Fehler","severity.warning":"Warnung","severity.info":"Hinweis","tools.catalog":"Größe des Katalogs","tools.about":"Ein Modell liest den Katalog in jedem Gespräch. Die kompakte Liste enthält nur angeheftete Werkzeuge und eine Suche für den Rest.","tools.full":"Vollständig","tools.compact":"Kompakt","tools.reading":"Lesende Werkzeuge","tools.writing":"Handelnde Werkzeuge","tools.enabled":"Aktiv","tools.pinned":"Angeheftet","tools.voice":"Sprache","tools.ask":"Nachfragen","sources.title":"Werkzeuge anderer Integrationen","sources.about":"Ein Client, dem Entitäten verborgen sind, erhält keines davon.","sources.none":"Nicht angeboten","sources.read":"Nur lesende","sources.control":"Alle; handelnde warten auf dich","sources.harmless":"Als nur lesend behandeln","policy.protected":"Geschützte Entitäten","policy.protected_about":"Was eine davon erreicht, wartet auf dich. Schlösser, Alarmanlagen, Sirenen, Ventile und Tore sind bereits geschützt.","policy.protected_now":"Derzeit geschützt: {count}","outside.title":"Aufrufe nach außen","outside.about":"Home Assistant sieht nicht, was diese bewirken. Deine eigenen Automationen führen sie ohne Rückfrage aus, sofern sie nichts öffnen. Markiere die, die eine Tür, ein Tor oder eine Alarmanlage bedienen.","outside.mark":"Markieren, was etwas öffnet ({count})","outside.opens":"{name} öffnet etwas","outside.allow":"Assistenten einen Dienst selbst aufrufen lassen","outside.allow_about":"Ein Aufruf, der markiert ist oder wie ein Öffnen aussieht, wartet weiterhin auf dich.","outside.none":"Deine Automationen und Skripte haben keine.","policy.hidden":"Verborgene Entitäten","policy.hidden_about":"Diese existieren für keinen Assistenten. Für einen einzelnen Client bearbeite diesen.","policy.allow":"Nur bestimmte zeigen","policy.allow_about":"Wählst du hier etwas, ist alles andere verborgen.","policy.exposed_only":"Nur für Assist Freigegebenes zeigen","policy.suggested":"Vorschläge","policy.rules":"Regeln","policy.rules_about":"Die erste passende Regel entscheidet, noch vor den Vorgaben.","policy.no_rules":"Keine Regeln. Es gelten die Vorgaben.","match.entities":"Entitäten","match.areas":"Bereiche","match.labels":"Labels","match.categories":"Kategorien","match.clients":"Clients","match.tools":"Werkzeuge","match.services":"Aktionen","match.kinds":"Objektarten","decision.allow":"Erlauben","decision.ask":"Fragen","decision.deny":"Ablehnen","rule.title":"Regel","rule.add":"Regel hinzufügen","rule.numbered":"Regel {number}","rule.raise":"{name} nach oben","rule.decision":"Entscheidung","rule.about":"Alle ausgefüllten Felder müssen passen. Bei Entitäten, Aktionen und Werkzeugen ist * ein Platzhalter.","rule.everything":"Alles","rule.exact":"Genau eine Änderung","rule.too_wide":"Das erlaubt alles ohne Nachfrage, auch das Öffnen von Türen.","rule.argument":"Einen Wert der Anfrage prüfen","rule.path":"Pfad, etwa data.temperature","rule.equals":"Gleich","rule.contains":"Enthält","rule.above":"Über","rule.below":"Unter","trial.title":"Was wäre, wenn…","trial.client":"Client","trial.tool":"Werkzeug","trial.arguments":"Argumente, als YAML oder JSON","trial.about":"Dies ist ein Probelauf. Es wird nichts ausgeführt.","trial.run":"Ausprobieren","trial.allow":"Es würde ausgeführt.","trial.ask":"Es würde auf deine Freigabe warten.","settings.safety":"Sicherheit","settings.read_only":"Nur lesen","settings.read_only_about":"Kein Client kann etwas steuern oder ändern.","settings.ask_always":"Vor jeder Änderung fragen","settings.ask_always_about":"Jeder Befehl und jede Änderung wartet auf einen Administrator.","settings.phones":"Handys benachrichtigen","settings.phones_about":"Wartet eine Änderung, erhalten sie einen Link, aber keine Details.","settings.no_phones":"Installiere die Home-Assistant-App auf einem Handy, dann erscheint es hier.","settings.network":"Netzwerk","settings.local_only":"Nur lokales Netz","settings.local_only_about":"Lehnt Anfragen aus dem Internet und über Nabu Casa ab.","settings.lan_enabled":"Zusätzlich auf einem LAN-Port lauschen","settings.lan_enabled_about":"Reines HTTP fürs lokale Netz, ohne den Webserver von Home Assistant.","settings.lan_port":"LAN-Port","settings.agents":"Konversationsagenten","settings.llm_api":"Werkzeuge für Konversationsagenten anbieten","settings.llm_api_about":"Ergänzt MCP Steward unter „Home Assistant steuern“ in den Einstellungen eines Agenten.","settings.llm_republish":"Über den MCP-Server von Home Assistant anbieten","settings.llm_republish_about":"Jeder mit einem Home-Assistant-Token kann sie dann nutzen.","settings.speakers":"Was andere Benutzer und Sprachsatelliten dürfen","settings.exposed":"Nur für Assist Freigegebenes","settings.storage":"Verlauf und Dateien","settings.retention_days":"Verlauf aufbewahren (Tage)","settings.git_commits":"Jede Änderung in Git committen","settings.git_commits_about":"Wenn dein Konfigurationsordner ein Git-Repository ist.","settings.file_roots":"Weitere freigegebene Ordner","settings.file_roots_about":"Innerhalb des Konfigurationsordners, etwa esphome.","settings.screenshots":"Dashboard-Screenshots","settings.screenshots_about":"Ein Dienst, der wie die App Puppet arbeitet. Leer lassen, um diese App zu nutzen.","settings.guidance":"Anweisungen und Notizen","settings.instructions":"Deine Anweisungen","settings.instructions_about":"Jeder Assistent erhält sie beim Verbinden. Sie leiten ihn an; bindend ist nur die Richtlinie.","notes.title":"Notizen","notes.about":"Was sich die Assistenten über dein Zuhause merken. Auch sie können Notizen schreiben.","notes.note":"Notiz","notes.new":"Neue Notiz"};var st={translation_notice:"",add:"Add",all:"All",cancel:"Cancel",close:"Close",copied:"Copied {name}",copy:"Copy {name}",edit_item:"Edit {name}",expires:"Expires {when}",loading:"Loading…",menu:"Sidebar",more:"Show more",name:"Name",read_only_now:"Read-only is on: no assistant can control or change anything.",remove_item:"Remove {name}",save:"Save",saved:"Saved",type_to_add:"Type to add","tab.connect":"Connect","tab.approvals":"Approvals","tab.timeline":"Timeline","tab.health":"Health","tab.tools":"Tools","tab.policy":"Policy","tab.settings":"Settings","profile.read":"Read","profile.read_about":"Looks at states, history and configuration.","profile.control":"Control","profile.control_about":"Also operates devices. Locks, alarms and garage doors wait for you.","profile.build":"Build","profile.build_about":"Also operates devices and edits the configuration. What is risky waits for you.","auth.webhook":"Secret URL","auth.webhook_about":"Works with every app.","auth.key":"Bearer key","auth.key_about":"Keeps the secret out of the URL, for apps that can send a header.","auth.oauth":"OAuth","auth.oauth_about":"For apps that ask for a client ID and secret.","client.title":"Clients","client.add":"Add client","client.none":"No clients yet. Add one for each app that you use.","client.profile":"Profile","client.auth":"Connects with","client.redirects":"Redirect URIs","client.redirects_about":"As the app shows them, with spaces between.","client.expires":"Expires (optional)","client.compact":"Compact tool list","client.compact_about":"For small models: the pinned tools, and a search for the rest.","client.cameras":"Cameras","client.cameras_about":"May see camera pictures and screenshots.","client.code":"Code mode","client.code_about":"May run sandboxed Python that calls its other tools. Installs a 20 MB package.","client.seen":"Last seen {when}","client.never_seen":"Not seen yet","client.set_up":"Set up","client.rotate":"Replace secret","client.rotate_about":"{name} is cut off at once, until you set it up again.","client.revoke":"Revoke","client.revoke_about":"{name} loses its access for good. Its changes stay in the timeline.","client.self_service":"An app can also sign in by itself, and ask you for access.","client.use_oauth":"Use OAuth","place.cloud":"Nabu Casa","place.external":"Internet","place.local":"Local network","place.lan":"LAN port","place.browser":"As in this browser","setup.title":"Set up {name}","setup.app":"App","setup.other":"Another app","setup.address":"Address","setup.client_id":"Client ID","setup.client_secret":"Client secret","setup.once":"Copy the secret now. It is not shown again.","setup.needs_public":"{app} connects from the internet, so it needs a public HTTPS address. This is not one.","setup.no_key":"For {app}, use a secret URL or OAuth instead of a key.","setup.about_webhook":"Treat this URL like a password. It needs no sign-in: if the app shows Home Assistant's login, cancel it.","setup.about_key":"The app sends the key as a bearer token. If you have lost it, edit the client and replace its secret.","setup.about_oauth":"When the app signs in, it opens this panel, where you choose its profile.","steps.claude":"In Claude, open Customize → Connectors, add a custom connector and paste the URL. It then works on the web, the desktop and the phone.","steps.desktop":"To stay on your own network, add this to {file} and restart the app. It runs the mcp-remote bridge, which needs Node.js.","steps.chatgpt":"In ChatGPT's settings, turn on developer mode and create an app with this URL. For a secret URL, choose no authentication.","steps.terminal":"Run this in a terminal.","steps.file":"Add this to {file}.","steps.vscode":"Run “MCP: Open User Configuration” from the command palette, and add this.","steps.opencode":"Add this to {file}. In OpenCode 1, leave out the “servers” level.","steps.openwebui":"As an admin, open Settings → Integrations, add an MCP connector and paste the URL. For a secret URL, set Auth to None.","steps.any":"Add a remote MCP server with this URL. The transport is Streamable HTTP.","check.title":"Connection check","check.about":"This reads your settings and sends no request, so it cannot see a firewall or a tunnel's own login.","check.fine":"Nothing in your settings stands in a client's way.","check.no_external_url":"There is no internet address, so Claude and ChatGPT cannot connect. Apps on your own network can. Turn on Nabu Casa's remote access, or set an address under Settings → System → Network.","check.private_host":"Your internet address is a private one, which Claude and ChatGPT cannot reach.","check.port":"Your internet address has a port. Hosted apps often reach only port 443: forward that one, or use a tunnel.","check.plain_http":"Your internet address uses plain HTTP. Hosted apps refuse it, and secrets would travel unencrypted. Use HTTPS.","check.proxy_untrusted":"A proxy seems to serve this address, but Home Assistant trusts none. Its requests get a 400, or pass as local. In the HTTP settings, turn on X-Forwarded-For and add the proxy as trusted.","check.proxy_refused":"In the last hour, Home Assistant refused a request for its proxy headers. Check the trusted proxies in the HTTP settings.","check.local_only":"“Local network only” is on, so requests from the internet are refused.","requests.title":"Recent requests","requests.none":"None since Home Assistant started. If an app has tried, it did not get this far.","requests.unknown":"Unknown caller","requests.forwarded":"through a proxy","authorize.title":"Let “{name}” into your home?","authorize.redirect":"Access goes to:","authorize.document":"The name comes from the app's own website.","authorize.preset":"This client was added in this panel.","authorize.registration":"The app chose this name itself, and nobody has checked it.","authorize.caution":"Allow it only if you started this sign-in just now.","authorize.allow":"Allow","approvals.asks":"{name} asks","approvals.approve":"Approve","approvals.deny":"Deny","approvals.always":"Always allow","approvals.always_about":"“Always” covers only this exact change from this client.","approvals.none":"Nothing is waiting","approvals.none_about":"When an assistant wants to unlock a door or do something that cannot be undone, it asks here first.","approvals.all":"All waiting changes","change.reason":"The reason that it gave","change.waits_for":"What needs your approval","change.refused_for":"What is refused","change.route":"Through {route}","change.arguments":"The exact request","change.unchanged":"Nothing would change.","status.applied":"Applied","status.needs_restart":"Needs a restart","status.unchanged":"Unchanged","status.pending_approval":"Waiting","status.running":"Running","status.outcome_unknown":"Outcome unknown","status.failed":"Failed","status.denied":"Denied","status.expired":"Expired","status.void":"Void","status.undone":"Undone","status.ok":"Answered","chart.title":"The last 24 hours","chart.calls":"Calls","chart.latency":"Mean time","timeline.changes":"Changes","timeline.calls":"Calls","timeline.show":"Show","timeline.who":"Who","timeline.status":"Status","timeline.search":"Search","timeline.none":"Nothing to show.","timeline.newer":"Newer","timeline.older":"Older","timeline.undo":"Undo","timeline.undo_title":"Undo this change?","health.title":"Findings","health.about":"What is broken, stale or unused in your home. You see each fix before it is applied, and can undo it.","health.none":"Nothing was found.","health.skipped":"Not fully checked: {what}","health.again":"Check again","health.fix":"Preview fix","health.apply":"Apply","health.also":"Also: {others}","health.near":"Perhaps {names}","health.tidiness":"Also look for clutter","health.schedule":"Scheduled check","health.schedule_about":"Check, and report under Repairs","health.never":"Never","health.every":"Every {hours} hours","severity.error":"Error","severity.warning":"Warning","severity.info":"Hint","tools.catalog":"Size of the catalog","tools.about":"A model reads the catalog in every conversation. The compact list has only the pinned tools, and a search for the rest.","tools.full":"Full","tools.compact":"Compact","tools.reading":"Tools that read","tools.writing":"Tools that act","tools.enabled":"Enabled","tools.pinned":"Pinned","tools.voice":"Voice","tools.ask":"Always ask","sources.title":"Tools of other integrations","sources.about":"A client from which any entity is hidden gets none of these.","sources.none":"Not offered","sources.read":"Only those that read","sources.control":"All; those that act wait for you","sources.harmless":"Treat as reading only","policy.protected":"Protected entities","policy.protected_about":"Whatever reaches one of these waits for you. Locks, alarms, sirens, valves, gates and garage doors are protected already.","policy.protected_now":"Protected now: {count}","outside.title":"Outside calls","outside.about":"Home Assistant cannot see what these do. Your own automations make them without a question, unless they open something. Mark those that work a door, a gate or an alarm.","outside.mark":"Mark what opens something ({count})","outside.opens":"{name} opens something","outside.allow":"Let assistants call a service themselves","outside.allow_about":"A call that is marked, or that looks like an opening, still waits for you.","outside.none":"Your automations and scripts make none.","policy.hidden":"Hidden entities","policy.hidden_about":"These do not exist for any assistant. To hide some from one client, edit that client.","policy.allow":"Show only some","policy.allow_about":"If you pick anything here, all else is hidden.","policy.exposed_only":"Show only what is exposed to Assist","policy.suggested":"Suggestions","policy.rules":"Rules","policy.rules_about":"The first rule that matches decides, before the defaults do.","policy.no_rules":"No rules. The defaults decide.","match.entities":"Entities","match.areas":"Areas","match.labels":"Labels","match.categories":"Categories","match.clients":"Clients","match.tools":"Tools","match.services":"Actions","match.kinds":"Kinds of object","decision.allow":"Allow","decision.ask":"Ask","decision.deny":"Deny","rule.title":"Rule","rule.add":"Add rule","rule.numbered":"Rule {number}","rule.raise":"Move {name} up","rule.decision":"Decision","rule.about":"All the fields that you fill must match. In entities, actions and tools, * is a wildcard.","rule.everything":"Everything","rule.exact":"One exact change","rule.too_wide":"This allows everything, even unlocking doors, without asking.","rule.argument":"Test a value in the request","rule.path":"Path, such as data.temperature","rule.equals":"Equals","rule.contains":"Contains","rule.above":"Above","rule.below":"Below","trial.title":"What would happen if…","trial.client":"Client","trial.tool":"Tool","trial.arguments":"Arguments, in YAML or JSON","trial.about":"This is a dry run. Nothing is done.","trial.run":"Try it","trial.allow":"It would go ahead.","trial.ask":"It would wait for your approval.","settings.safety":"Safety","settings.read_only":"Read-only","settings.read_only_about":"No client can control or change anything.","settings.ask_always":"Ask before every change","settings.ask_always_about":"Every call and edit waits for an administrator.","settings.phones":"Phones to notify","settings.phones_about":"They get a link when a change waits, and nothing about the change.","settings.no_phones":"Install the Home Assistant app on a phone, and it will appear here.","settings.network":"Network","settings.local_only":"Local network only","settings.local_only_about":"Refuses requests from the internet and through Nabu Casa.","settings.lan_enabled":"Also listen on a LAN port","settings.lan_enabled_about":"Plain HTTP for the local network, served without Home Assistant's web server.","settings.lan_port":"LAN port","settings.agents":"Conversation agents","settings.llm_api":"Offer the tools to conversation agents","settings.llm_api_about":"Adds MCP Steward to the choices under Control Home Assistant in an agent's settings.","settings.llm_republish":"Offer them through Home Assistant's own MCP server","settings.llm_republish_about":"Anyone who holds a Home Assistant token can then use them.","settings.speakers":"What other users and voice satellites may do","settings.exposed":"Only what is exposed to Assist","settings.storage":"History and files","settings.retention_days":"Days to keep the timeline","settings.git_commits":"Commit each change to git","settings.git_commits_about":"If your configuration folder is a git repository.","settings.file_roots":"More folders to open","settings.file_roots_about":"Inside the configuration folder, such as esphome.","settings.screenshots":"Dashboard screenshots","settings.screenshots_about":"A service that works like the Puppet app. Leave it empty to use that app.","settings.guidance":"Instructions and notes","settings.instructions":"Your instructions","settings.instructions_about":"Every assistant is given these when it connects. They guide it; only the policy binds it.","notes.title":"Notes","notes.about":"What the assistants remember about your home. They can write these too.","notes.note":"Note","notes.new":"New note"};var gs={translation_notice:"Estos textos se han traducido automáticamente. Se agradecen las correcciones.",add:"Añadir",all:"Todos",cancel:"Cancelar",close:"Cerrar",copied:"Copiado: {name}",copy:"Copiar {name}",edit_item:"Editar {name}",expires:"Caduca: {when}",loading:"Cargando…",menu:"Barra lateral",more:"Mostrar más",name:"Nombre",read_only_now:"Solo lectura: ningún asistente puede controlar ni cambiar nada.",remove_item:"Quitar {name}",save:"Guardar",saved:"Guardado",type_to_add:"Escribe para añadir","tab.connect":"Conectar","tab.approvals":"Aprobaciones","tab.timeline":"Historial","tab.health":"Salud","tab.tools":"Herramientas","tab.policy":"Política","tab.settings":"Ajustes","profile.read":"Leer","profile.read_about":"Consulta estados, historial y configuración.","profile.control":"Controlar","profile.control_about":"También maneja dispositivos. Cerraduras, alarmas y garajes esperan tu aprobación.","profile.build":"Construir","profile.build_about":"También maneja dispositivos y edita la configuración. Lo arriesgado espera tu aprobación.","auth.webhook":"URL secreta","auth.webhook_about":"Funciona con cualquier app.","auth.key":"Clave Bearer","auth.key_about":"Deja el secreto fuera de la URL, para apps que envían cabeceras.","auth.oauth":"OAuth","auth.oauth_about":"Para apps que piden un ID y un secreto de cliente.","client.title":"Clientes","client.add":"Añadir cliente","client.none":"Aún no hay clientes. Añade uno por cada app.","client.profile":"Perfil","client.auth":"Se conecta con","client.redirects":"URI de redirección","client.redirects_about":"Tal como las muestra la app, separadas por espacios.","client.expires":"Caduca (opcional)","client.compact":"Lista compacta de herramientas","client.compact_about":"Para modelos pequeños: las herramientas fijadas y una búsqueda para el resto.","client.cameras":"Cámaras","client.cameras_about":"Puede ver imágenes de cámaras y capturas.","client.code":"Modo código","client.code_about":"Puede ejecutar Python aislado que llama a sus herramientas. Instala un paquete de 20 MB.","client.seen":"Visto {when}","client.never_seen":"Aún no visto","client.set_up":"Configurar","client.rotate":"Cambiar secreto","client.rotate_about":"{name} se desconecta al instante, hasta que lo configures de nuevo.","client.revoke":"Revocar","client.revoke_about":"{name} pierde el acceso para siempre. Sus cambios siguen en el historial.","client.self_service":"Una app también puede iniciar sesión y pedirte acceso.","client.use_oauth":"Usar OAuth","place.cloud":"Nabu Casa","place.external":"Internet","place.local":"Red local","place.lan":"Puerto LAN","place.browser":"Como en este navegador","setup.title":"Configurar {name}","setup.app":"App","setup.other":"Otra app","setup.address":"Dirección","setup.client_id":"ID de cliente","setup.client_secret":"Secreto de cliente","setup.once":"Copia el secreto ahora. No se volverá a mostrar.","setup.needs_public":"{app} se conecta desde Internet y necesita una dirección HTTPS pública. Esta no lo es.","setup.no_key":"Para {app}, usa una URL secreta u OAuth en vez de una clave.","setup.about_webhook":"Trata esta URL como una contraseña. No requiere iniciar sesión: si la app muestra el acceso de Home Assistant, cancela.","setup.about_key":"La app envía la clave como token Bearer. Si la pierdes, edita el cliente y cambia su secreto.","setup.about_oauth":"Al iniciar sesión, la app abre este panel, donde eliges su perfil.","steps.claude":"En Claude, abre Personalizar → Conectores, añade un conector personalizado y pega la URL. Sirve para web, escritorio y móvil.","steps.desktop":"Para no salir de tu red, añade esto a {file} y reinicia la app. El puente mcp-remote necesita Node.js.","steps.chatgpt":"En los ajustes de ChatGPT, activa el modo desarrollador y crea una app con esta URL. Con una URL secreta, elige sin autenticación.","steps.terminal":"Ejecuta esto en un terminal.","steps.file":"Añade esto a {file}.","steps.vscode":"Ejecuta «MCP: Open User Configuration» en la paleta de comandos y añade esto.","steps.opencode":"Añade esto a {file}. En OpenCode 1, omite el nivel «servers».","steps.openwebui":"Como admin, abre Settings → Integrations, añade un conector MCP y pega la URL. Con una URL secreta, pon Auth en None.","steps.any":"Añade un servidor MCP remoto con esta URL. El transporte es Streamable HTTP.","check.title":"Comprobación de conexión","check.about":"Solo lee tus ajustes, sin enviar peticiones: no ve un cortafuegos ni el acceso propio de un túnel.","check.fine":"Nada en tus ajustes impide conectar a un cliente.","check.no_external_url":"No hay dirección de Internet, así que Claude y ChatGPT no pueden conectarse; las apps de tu red sí. Activa el acceso remoto de Nabu Casa o pon una dirección en Ajustes → Sistema → Red.","check.private_host":"Tu dirección de Internet es privada, y Claude y ChatGPT no la alcanzan.","check.port":"Tu dirección de Internet lleva un puerto. Las apps alojadas suelen llegar solo al 443: redirígelo o usa un túnel.","check.plain_http":"Tu dirección de Internet usa HTTP sin cifrar. Las apps alojadas la rechazan y los secretos viajarían en claro. Usa HTTPS.","check.proxy_untrusted":"Un proxy parece servir esta dirección, pero Home Assistant no confía en ninguno. Sus peticiones reciben un 400 o pasan por locales. Activa X-Forwarded-For en los ajustes HTTP y confía en el proxy.","check.proxy_refused":"En la última hora, Home Assistant rechazó una petición por sus cabeceras de proxy. Revisa los proxies de confianza en los ajustes HTTP.","check.local_only":"«Solo red local» está activado: se rechazan las peticiones de Internet.","requests.title":"Peticiones recientes","requests.none":"Ninguna desde que arrancó Home Assistant. Si una app lo intentó, no llegó hasta aquí.","requests.unknown":"Origen desconocido","requests.forwarded":"por un proxy","authorize.title":"¿Dar a «{name}» acceso a tu casa?","authorize.redirect":"El acceso se entrega a:","authorize.document":"El nombre procede del sitio web de la app.","authorize.preset":"Este cliente se añadió en este panel.","authorize.registration":"La app eligió este nombre y nadie lo ha verificado.","authorize.caution":"Permítelo solo si acabas de iniciar tú este acceso.","authorize.allow":"Permitir","approvals.asks":"{name} solicita","approvals.approve":"Aprobar","approvals.deny":"Denegar","approvals.always":"Permitir siempre","approvals.always_about":"«Siempre» solo cubre este cambio exacto de este cliente.","approvals.none":"Nada pendiente","approvals.none_about":"Cuando un asistente quiere abrir una puerta o hacer algo irreversible, lo pide antes aquí.","approvals.all":"Todos los cambios pendientes","change.reason":"Motivo indicado","change.waits_for":"Qué necesita tu aprobación","change.refused_for":"Qué se rechaza","change.route":"A través de {route}","change.arguments":"La petición exacta","change.unchanged":"No cambiaría nada.","status.applied":"Aplicado","status.needs_restart":"Requiere reiniciar","status.unchanged":"Sin cambios","status.pending_approval":"Pendiente","status.running":"En curso","status.outcome_unknown":"Resultado desconocido","status.failed":"Fallido","status.denied":"Denegado","status.expired":"Caducado","status.void":"Anulado","status.undone":"Deshecho","status.ok":"Respondido","chart.title":"Últimas 24 horas","chart.calls":"Llamadas","chart.latency":"Tiempo medio","timeline.changes":"Cambios","timeline.calls":"Llamadas","timeline.show":"Mostrar","timeline.who":"Quién","timeline.status":"Estado","timeline.search":"Buscar","timeline.none":"Nada que mostrar.","timeline.newer":"Más recientes","timeline.older":"Más antiguos","timeline.undo":"Deshacer","timeline.undo_title":"¿Deshacer este cambio?","health.title":"Hallazgos","health.about":"Lo que está roto, obsoleto o sin uso en tu casa. Ves cada arreglo antes de aplicarlo y puedes deshacerlo.","health.none":"No se encontró nada.","health.skipped":"Comprobación incompleta: {what}","health.again":"Volver a comprobar","health.fix":"Ver arreglo","health.apply":"Aplicar","health.also":"También: {others}","health.near":"Quizá {names}","health.tidiness":"Buscar también desorden","health.schedule":"Comprobación programada","health.schedule_about":"Comprobar y avisar en Reparaciones","health.never":"Nunca","health.every":"Cada {hours} horas","severity.error":"Error","severity.warning":"Aviso","severity.info":"Sugerencia","tools.catalog":"Tamaño del catálogo","tools.about":"Un modelo lee el catálogo en cada conversación. La lista compacta solo tiene las herramientas fijadas y una búsqueda para el resto.","tools.full":"Completo","tools.compact":"Compacto","tools.reading":"Herramientas de lectura","tools.writing":"Herramientas de acción","tools.enabled":"Activa","tools.pinned":"Fijada","tools.voice":"Voz","tools.ask":"Preguntar","sources.title":"Herramientas de otras integraciones","sources.about":"Un cliente con alguna entidad oculta no recibe ninguna.","sources.none":"No se ofrecen","sources.read":"Solo las de lectura","sources.control":"Todas; las que actúan te esperan","sources.harmless":"Tratar como solo lectura","policy.protected":"Entidades protegidas","policy.protected_about":"Todo lo que las alcance espera tu aprobación. Cerraduras, alarmas, sirenas, válvulas, portones y garajes ya lo están.","policy.protected_now":"Protegidas ahora: {count}","outside.title":"Llamadas externas","outside.about":"Home Assistant no puede ver lo que hacen. Tus propias automatizaciones las hacen sin preguntar, salvo que abran algo. Marca las que accionan una puerta, un portón o una alarma.","outside.mark":"Marca lo que abre algo ({count})","outside.opens":"{name} abre algo","outside.allow":"Deja que los asistentes llamen a un servicio","outside.allow_about":"Una llamada marcada, o que parece una apertura, sigue esperándote.","outside.none":"Tus automatizaciones y scripts no hacen ninguna.","policy.hidden":"Entidades ocultas","policy.hidden_about":"No existen para ningún asistente. Para un solo cliente, edita ese cliente.","policy.allow":"Mostrar solo algunas","policy.allow_about":"Si eliges algo aquí, todo lo demás se oculta.","policy.exposed_only":"Mostrar solo lo expuesto a Assist","policy.suggested":"Sugerencias","policy.rules":"Reglas","policy.rules_about":"Decide la primera regla que coincide, antes que los valores por defecto.","policy.no_rules":"No hay reglas. Deciden los valores por defecto.","match.entities":"Entidades","match.areas":"Áreas","match.labels":"Etiquetas","match.categories":"Categorías","match.clients":"Clientes","match.tools":"Herramientas","match.services":"Acciones","match.kinds":"Tipos de objeto","decision.allow":"Permitir","decision.ask":"Preguntar","decision.deny":"Denegar","rule.title":"Regla","rule.add":"Añadir regla","rule.numbered":"Regla {number}","rule.raise":"Subir {name}","rule.decision":"Decisión","rule.about":"Deben coincidir todos los campos que rellenes. En entidades, acciones y herramientas, * es un comodín.","rule.everything":"Todo","rule.exact":"Un cambio exacto","rule.too_wide":"Esto lo permite todo sin preguntar, incluso abrir puertas.","rule.argument":"Comprobar un valor de la petición","rule.path":"Ruta, como data.temperature","rule.equals":"Igual a","rule.contains":"Contiene","rule.above":"Mayor que","rule.below":"Menor que","trial.title":"Qué pasaría si…","trial.client":"Cliente","trial.tool":"Herramienta","trial.arguments":"Argumentos, en YAML o JSON","trial.about":"Es una simulación. No se hace nada.","trial.run":"Probar","trial.allow":"Se ejecutaría.","trial.ask":"Esperaría tu aprobación.","settings.safety":"Seguridad","settings.read_only":"Solo lectura","settings.read_only_about":"Ningún cliente puede controlar ni cambiar nada.","settings.ask_always":"Preguntar antes de cada cambio","settings.ask_always_about":"Cada orden y edición espera a un administrador.","settings.phones":"Móviles a los que avisar","settings.phones_about":"Reciben un enlace cuando un cambio espera, sin ningún detalle.","settings.no_phones":"Instala la app de Home Assistant en un móvil y aparecerá aquí.","settings.network":"Red","settings.local_only":"Solo red local","settings.local_only_about":"Rechaza peticiones de Internet y de Nabu Casa.","settings.lan_enabled":"Escuchar también en un puerto LAN","settings.lan_enabled_about":"HTTP sin cifrar para la red local, sin el servidor web de Home Assistant.","settings.lan_port":"Puerto LAN","settings.agents":"Agentes de conversación","settings.llm_api":"Ofrecer las herramientas a los agentes de conversación","settings.llm_api_about":"Añade MCP Steward a las opciones de «Controlar Home Assistant» en los ajustes de un agente.","settings.llm_republish":"Ofrecerlas por el servidor MCP de Home Assistant","settings.llm_republish_about":"Cualquiera con un token de Home Assistant podrá usarlas.","settings.speakers":"Qué pueden hacer otros usuarios y satélites de voz","settings.exposed":"Solo lo expuesto a Assist","settings.storage":"Historial y archivos","settings.retention_days":"Días que se guarda el historial","settings.git_commits":"Confirmar cada cambio en git","settings.git_commits_about":"Si tu carpeta de configuración es un repositorio git.","settings.file_roots":"Más carpetas accesibles","settings.file_roots_about":"Dentro de la carpeta de configuración, como esphome.","settings.screenshots":"Capturas de paneles","settings.screenshots_about":"Un servicio que funciona como la app Puppet. Déjalo vacío para usar esa app.","settings.guidance":"Instrucciones y notas","settings.instructions":"Tus instrucciones","settings.instructions_about":"Cada asistente las recibe al conectarse. Lo orientan; solo la política lo obliga.","notes.title":"Notas","notes.about":"Lo que los asistentes recuerdan de tu casa. Ellos también pueden escribirlas.","notes.note":"Nota","notes.new":"Nueva nota"};var fs={translation_notice:"Ces textes sont traduits automatiquement. Les corrections sont les bienvenues.",add:"Ajouter",all:"Tous",cancel:"Annuler",close:"Fermer",copied:"Copié : {name}",copy:"Copier {name}",edit_item:"Modifier {name}",expires:"Expire : {when}",loading:"Chargement…",menu:"Barre latérale",more:"Afficher plus",name:"Nom",read_only_now:"Lecture seule : aucun assistant ne peut commander ni modifier quoi que ce soit.",remove_item:"Retirer {name}",save:"Enregistrer",saved:"Enregistré",type_to_add:"Saisir pour ajouter","tab.connect":"Connexion","tab.approvals":"Approbations","tab.timeline":"Historique","tab.health":"Santé","tab.tools":"Outils","tab.policy":"Règles","tab.settings":"Paramètres","profile.read":"Lire","profile.read_about":"Consulte les états, l’historique et la configuration.","profile.control":"Commander","profile.control_about":"Commande aussi les appareils. Serrures, alarmes et portes de garage attendent votre accord.","profile.build":"Construire","profile.build_about":"Commande aussi les appareils et modifie la configuration. Ce qui est risqué attend votre accord.","auth.webhook":"URL secrète","auth.webhook_about":"Fonctionne avec toutes les applis.","auth.key":"Clé Bearer","auth.key_about":"Garde le secret hors de l’URL, pour les applis qui envoient un en-tête.","auth.oauth":"OAuth","auth.oauth_about":"Pour les applis qui demandent un ID et un secret client.","client.title":"Clients","client.add":"Ajouter un client","client.none":"Aucun client. Ajoutez-en un par appli.","client.profile":"Profil","client.auth":"Se connecte avec","client.redirects":"URI de redirection","client.redirects_about":"Telles que l’appli les affiche, séparées par des espaces.","client.expires":"Expiration (facultatif)","client.compact":"Liste d’outils compacte","client.compact_about":"Pour les petits modèles : les outils épinglés, et une recherche pour le reste.","client.cameras":"Caméras","client.cameras_about":"Peut voir les images des caméras et les captures d’écran.","client.code":"Mode code","client.code_about":"Peut exécuter du Python isolé qui appelle ses autres outils. Installe un paquet de 20 Mo.","client.seen":"Vu {when}","client.never_seen":"Jamais vu","client.set_up":"Configurer","client.rotate":"Remplacer le secret","client.rotate_about":"{name} est coupé aussitôt, jusqu’à ce que vous le reconfiguriez.","client.revoke":"Révoquer","client.revoke_about":"{name} perd définitivement son accès. Ses modifications restent dans l’historique.","client.self_service":"Une appli peut aussi se connecter seule et vous demander l’accès.","client.use_oauth":"Utiliser OAuth","place.cloud":"Nabu Casa","place.external":"Internet","place.local":"Réseau local","place.lan":"Port LAN","place.browser":"Comme ce navigateur","setup.title":"Configurer {name}","setup.app":"Appli","setup.other":"Autre appli","setup.address":"Adresse","setup.client_id":"ID client","setup.client_secret":"Secret client","setup.once":"Copiez le secret maintenant. Il ne sera plus affiché.","setup.needs_public":"{app} se connecte depuis Internet et exige une adresse HTTPS publique. Celle-ci n’en est pas une.","setup.no_key":"Pour {app}, utilisez une URL secrète ou OAuth plutôt qu’une clé.","setup.about_webhook":"Traitez cette URL comme un mot de passe. Aucune connexion n’est requise : si l’appli affiche celle de Home Assistant, annulez.","setup.about_key":"L’appli envoie la clé comme jeton Bearer. Si vous l’avez perdue, modifiez le client et remplacez son secret.","setup.about_oauth":"À la connexion, l’appli ouvre ce panneau, où vous choisissez son profil.","steps.claude":"Dans Claude, ouvrez Personnaliser → Connecteurs, ajoutez un connecteur personnalisé et collez l’URL. Il vaut pour le web, l’ordinateur et le téléphone.","steps.desktop":"Pour rester sur votre réseau, ajoutez ceci à {file} et relancez l’appli. La passerelle mcp-remote nécessite Node.js.","steps.chatgpt":"Dans les paramètres de ChatGPT, activez le mode développeur et créez une appli avec cette URL. Pour une URL secrète, choisissez aucune authentification.","steps.terminal":"Exécutez ceci dans un terminal.","steps.file":"Ajoutez ceci à {file}.","steps.vscode":"Lancez « MCP: Open User Configuration » dans la palette de commandes et ajoutez ceci.","steps.opencode":"Ajoutez ceci à {file}. Dans OpenCode 1, omettez le niveau « servers ».","steps.openwebui":"En tant qu’admin, ouvrez Settings → Integrations, ajoutez un connecteur MCP et collez l’URL. Pour une URL secrète, réglez Auth sur None.","steps.any":"Ajoutez un serveur MCP distant avec cette URL. Le transport est Streamable HTTP.","check.title":"Vérification de la connexion","check.about":"Seuls vos paramètres sont lus, sans requête : un pare-feu ou l’authentification d’un tunnel reste invisible.","check.fine":"Rien dans vos paramètres ne gêne un client.","check.no_external_url":"Sans adresse Internet, Claude et ChatGPT ne peuvent pas se connecter, contrairement aux applis de votre réseau. Activez l’accès distant Nabu Casa ou indiquez une adresse dans Paramètres → Système → Réseau.","check.private_host":"Votre adresse Internet est privée : Claude et ChatGPT ne peuvent pas l’atteindre.","check.port":"Votre adresse Internet contient un port. Les applis hébergées n’atteignent souvent que le 443 : redirigez-le ou utilisez un tunnel.","check.plain_http":"Votre adresse Internet est en HTTP simple. Les applis hébergées la refusent et les secrets circuleraient en clair. Utilisez HTTPS.","check.proxy_untrusted":"Un proxy semble servir cette adresse, mais Home Assistant n’en approuve aucun. Ses requêtes reçoivent un 400 ou passent pour locales. Activez X-Forwarded-For dans les paramètres HTTP et approuvez le proxy.","check.proxy_refused":"Dans la dernière heure, Home Assistant a refusé une requête pour ses en-têtes de proxy. Vérifiez les proxys approuvés dans les paramètres HTTP.","check.local_only":"« Réseau local uniquement » est activé : les requêtes d’Internet sont refusées.","requests.title":"Requêtes récentes","requests.none":"Aucune depuis le démarrage de Home Assistant. Si une appli a essayé, elle n’est pas arrivée jusqu’ici.","requests.unknown":"Appelant inconnu","requests.forwarded":"via un proxy","authorize.title":"Donner à « {name} » l’accès à votre maison ?","authorize.redirect":"L’accès est remis à :","authorize.document":"Le nom provient du site de l’appli.","authorize.preset":"Ce client a été ajouté dans ce panneau.","authorize.registration":"L’appli a choisi ce nom elle-même, sans vérification.","authorize.caution":"N’autorisez que si vous venez de lancer cette connexion.","authorize.allow":"Autoriser","approvals.asks":"{name} demande","approvals.approve":"Approuver","approvals.deny":"Refuser","approvals.always":"Toujours autoriser","approvals.always_about":"« Toujours » ne vaut que pour cette modification précise de ce client.","approvals.none":"Rien en attente","approvals.none_about":"Quand un assistant veut déverrouiller une porte ou faire une action irréversible, il le demande d’abord ici.","approvals.all":"Toutes les demandes en attente","change.reason":"Motif indiqué","change.waits_for":"Ce qui exige votre accord","change.refused_for":"Ce qui est refusé","change.route":"Via {route}","change.arguments":"La requête exacte","change.unchanged":"Rien ne changerait.","status.applied":"Appliqué","status.needs_restart":"Redémarrage requis","status.unchanged":"Inchangé","status.pending_approval":"En attente","status.running":"En cours","status.outcome_unknown":"Résultat inconnu","status.failed":"Échec","status.denied":"Refusé","status.expired":"Expiré","status.void":"Caduc","status.undone":"Annulé","status.ok":"Répondu","chart.title":"Dernières 24 heures","chart.calls":"Appels","chart.latency":"Durée moyenne","timeline.changes":"Modifications","timeline.calls":"Appels","timeline.show":"Afficher","timeline.who":"Qui","timeline.status":"État","timeline.search":"Rechercher","timeline.none":"Rien à afficher.","timeline.newer":"Plus récents","timeline.older":"Plus anciens","timeline.undo":"Annuler la modification","timeline.undo_title":"Annuler cette modification ?","health.title":"Constats","health.about":"Ce qui est cassé, périmé ou inutilisé chez vous. Chaque correctif est montré avant d’être appliqué et peut être annulé.","health.none":"Rien à signaler.","health.skipped":"Vérification incomplète : {what}","health.again":"Revérifier","health.fix":"Voir le correctif","health.apply":"Appliquer","health.also":"Aussi : {others}","health.near":"Peut-être {names}","health.tidiness":"Chercher aussi le désordre","health.schedule":"Vérification planifiée","health.schedule_about":"Vérifier et signaler dans Corrections","health.never":"Jamais","health.every":"Toutes les {hours} heures","severity.error":"Erreur","severity.warning":"Avertissement","severity.info":"Conseil","tools.catalog":"Taille du catalogue","tools.about":"Un modèle lit le catalogue à chaque conversation. La liste compacte ne contient que les outils épinglés et une recherche pour le reste.","tools.full":"Complet","tools.compact":"Compact","tools.reading":"Outils de lecture","tools.writing":"Outils d’action","tools.enabled":"Activé","tools.pinned":"Épinglé","tools.voice":"Voix","tools.ask":"Demander","sources.title":"Outils d’autres intégrations","sources.about":"Un client à qui une entité est masquée n’en reçoit aucun.","sources.none":"Non proposés","sources.read":"Seulement ceux qui lisent","sources.control":"Tous ; ceux qui agissent attendent votre accord","sources.harmless":"Traiter comme lecture seule","policy.protected":"Entités protégées","policy.protected_about":"Tout ce qui les atteint attend votre accord. Serrures, alarmes, sirènes, vannes, portails et portes de garage le sont déjà.","policy.protected_now":"Protégées actuellement : {count}","outside.title":"Appels externes","outside.about":"Home Assistant ne voit pas ce qu'ils font. Vos propres automatisations les passent sans question, sauf s'ils ouvrent quelque chose. Marquez ceux qui actionnent une porte, un portail ou une alarme.","outside.mark":"Marquer ce qui ouvre quelque chose ({count})","outside.opens":"{name} ouvre quelque chose","outside.allow":"Laisser les assistants appeler un service","outside.allow_about":"Un appel marqué, ou qui ressemble à une ouverture, vous attend toujours.","outside.none":"Vos automatisations et scripts n'en font aucun.","policy.hidden":"Entités masquées","policy.hidden_about":"Elles n’existent pour aucun assistant. Pour un seul client, modifiez ce client.","policy.allow":"N’en montrer que certaines","policy.allow_about":"Si vous choisissez quelque chose ici, tout le reste est masqué.","policy.exposed_only":"Ne montrer que ce qui est exposé à Assist","policy.suggested":"Suggestions","policy.rules":"Règles","policy.rules_about":"La première règle qui correspond décide, avant les réglages par défaut.","policy.no_rules":"Aucune règle. Les réglages par défaut s’appliquent.","match.entities":"Entités","match.areas":"Pièces","match.labels":"Étiquettes","match.categories":"Catégories","match.clients":"Clients","match.tools":"Outils","match.services":"Actions","match.kinds":"Types d’objet","decision.allow":"Autoriser","decision.ask":"Demander","decision.deny":"Refuser","rule.title":"Règle","rule.add":"Ajouter une règle","rule.numbered":"Règle {number}","rule.raise":"Monter {name}","rule.decision":"Décision","rule.about":"Tous les champs remplis doivent correspondre. Dans les entités, actions et outils, * est un joker.","rule.everything":"Tout","rule.exact":"Une modification précise","rule.too_wide":"Ceci autorise tout sans demander, même déverrouiller les portes.","rule.argument":"Tester une valeur de la requête","rule.path":"Chemin, par exemple data.temperature","rule.equals":"Égal à","rule.contains":"Contient","rule.above":"Supérieur à","rule.below":"Inférieur à","trial.title":"Que se passerait-il si…","trial.client":"Client","trial.tool":"Outil","trial.arguments":"Arguments, en YAML ou JSON","trial.about":"C’est une simulation. Rien n’est exécuté.","trial.run":"Essayer","trial.allow":"Ce serait exécuté.","trial.ask":"Cela attendrait votre accord.","settings.safety":"Sécurité","settings.read_only":"Lecture seule","settings.read_only_about":"Aucun client ne peut commander ni modifier quoi que ce soit.","settings.ask_always":"Demander avant chaque modification","settings.ask_always_about":"Chaque commande et modification attend un administrateur.","settings.phones":"Téléphones à prévenir","settings.phones_about":"Ils reçoivent un lien quand une modification attend, sans aucun détail.","settings.no_phones":"Installez l’appli Home Assistant sur un téléphone pour le voir ici.","settings.network":"Réseau","settings.local_only":"Réseau local uniquement","settings.local_only_about":"Refuse les requêtes venant d’Internet et de Nabu Casa.","settings.lan_enabled":"Écouter aussi sur un port LAN","settings.lan_enabled_about":"HTTP simple pour le réseau local, sans le serveur web de Home Assistant.","settings.lan_port":"Port LAN","settings.agents":"Agents de conversation","settings.llm_api":"Proposer les outils aux agents de conversation","settings.llm_api_about":"Ajoute MCP Steward aux choix de « Contrôler Home Assistant » dans les paramètres d’un agent.","settings.llm_republish":"Les proposer via le serveur MCP de Home Assistant","settings.llm_republish_about":"Quiconque détient un jeton Home Assistant peut alors les utiliser.","settings.speakers":"Droits des autres utilisateurs et des satellites vocaux","settings.exposed":"Seulement ce qui est exposé à Assist","settings.storage":"Historique et fichiers","settings.retention_days":"Jours de conservation de l’historique","settings.git_commits":"Valider chaque modification dans git","settings.git_commits_about":"Si votre dossier de configuration est un dépôt git.","settings.file_roots":"Autres dossiers accessibles","settings.file_roots_about":"Dans le dossier de configuration, par exemple esphome.","settings.screenshots":"Captures des tableaux de bord","settings.screenshots_about":"Un service qui fonctionne comme l’appli Puppet. Laissez vide pour utiliser cette appli.","settings.guidance":"Instructions et notes","settings.instructions":"Vos instructions","settings.instructions_about":"Chaque assistant les reçoit à la connexion. Elles le guident ; seules les règles le contraignent.","notes.title":"Notes","notes.about":"Ce que les assistants retiennent de votre maison. Ils peuvent aussi en écrire.","notes.note":"Note","notes.new":"Nouvelle note"};var bs={translation_notice:"Deze teksten zijn machinaal vertaald. Verbeteringen zijn welkom.",add:"Toevoegen",all:"Alle",cancel:"Annuleren",close:"Sluiten",copied:"{name} gekopieerd",copy:"{name} kopiëren",edit_item:"{name} bewerken",expires:"Verloopt {when}",loading:"Laden…",menu:"Zijbalk",more:"Meer tonen",name:"Naam",read_only_now:"Alleen-lezen staat aan: geen assistent kan iets bedienen of wijzigen.",remove_item:"{name} verwijderen",save:"Opslaan",saved:"Opgeslagen",type_to_add:"Typ om toe te voegen","tab.connect":"Verbinden","tab.approvals":"Goedkeuringen","tab.timeline":"Tijdlijn","tab.health":"Gezondheid","tab.tools":"Tools","tab.policy":"Beleid","tab.settings":"Instellingen","profile.read":"Lezen","profile.read_about":"Bekijkt statussen, geschiedenis en configuratie.","profile.control":"Bedienen","profile.control_about":"Bedient ook apparaten. Sloten, alarmen en garagedeuren wachten op jou.","profile.build":"Bouwen","profile.build_about":"Bedient ook apparaten en wijzigt de configuratie. Wat riskant is, wacht op jou.","auth.webhook":"Geheime URL","auth.webhook_about":"Werkt met elke app.","auth.key":"Bearer-sleutel","auth.key_about":"Houdt het geheim uit de URL, voor apps die een header kunnen sturen.","auth.oauth":"OAuth","auth.oauth_about":"Voor apps die om een client-ID en geheim vragen.","client.title":"Clients","client.add":"Client toevoegen","client.none":"Nog geen clients. Voeg er één per app toe.","client.profile":"Profiel","client.auth":"Verbindt met","client.redirects":"Omleidings-URI’s","client.redirects_about":"Zoals de app ze toont, gescheiden door spaties.","client.expires":"Verloopt (optioneel)","client.compact":"Compacte toollijst","client.compact_about":"Voor kleine modellen: vastgezette tools en een zoekfunctie voor de rest.","client.cameras":"Camera’s","client.cameras_about":"Mag camerabeelden en schermafbeeldingen zien.","client.code":"Codemodus","client.code_about":"Mag afgeschermde Python uitvoeren die de andere tools aanroept. Installeert een pakket van 20 MB.","client.seen":"Laatst gezien {when}","client.never_seen":"Nog niet gezien","client.set_up":"Instellen","client.rotate":"Geheim vervangen","client.rotate_about":"{name} wordt direct afgesloten, tot je het opnieuw instelt.","client.revoke":"Intrekken","client.revoke_about":"{name} verliest de toegang voorgoed. De wijzigingen blijven in de tijdlijn.","client.self_service":"Een app kan ook zelf inloggen en jou om toegang vragen.","client.use_oauth":"OAuth gebruiken","place.cloud":"Nabu Casa","place.external":"Internet","place.local":"Lokaal netwerk","place.lan":"LAN-poort","place.browser":"Zoals in deze browser","setup.title":"{name} instellen","setup.app":"App","setup.other":"Andere app","setup.address":"Adres","setup.client_id":"Client-ID","setup.client_secret":"Clientgeheim","setup.once":"Kopieer het geheim nu. Het wordt niet opnieuw getoond.","setup.needs_public":"{app} verbindt vanaf internet en heeft een openbaar HTTPS-adres nodig. Dit is er geen.","setup.no_key":"Gebruik voor {app} een geheime URL of OAuth in plaats van een sleutel.","setup.about_webhook":"Behandel deze URL als een wachtwoord. Inloggen is niet nodig: annuleer als de app de login van Home Assistant toont.","setup.about_key":"De app stuurt de sleutel als bearer-token. Kwijt? Bewerk de client en vervang het geheim.","setup.about_oauth":"Bij het inloggen opent de app dit paneel, waar je het profiel kiest.","steps.claude":"Open in Claude Customize → Connectors, voeg een eigen connector toe en plak de URL. Die werkt dan op web, desktop en telefoon.","steps.desktop":"Om in je eigen netwerk te blijven, voeg je dit toe aan {file} en herstart je de app. De brug mcp-remote vereist Node.js.","steps.chatgpt":"Zet in de instellingen van ChatGPT de ontwikkelaarsmodus aan en maak een app met deze URL. Kies bij een geheime URL geen authenticatie.","steps.terminal":"Voer dit uit in een terminal.","steps.file":"Voeg dit toe aan {file}.","steps.vscode":"Kies ‘MCP: Open User Configuration’ in het opdrachtenpalet en voeg dit toe.","steps.opencode":"Voeg dit toe aan {file}. Laat in OpenCode 1 het niveau ‘servers’ weg.","steps.openwebui":"Open als beheerder Settings → Integrations, voeg een MCP-connector toe en plak de URL. Zet bij een geheime URL Auth op None.","steps.any":"Voeg een externe MCP-server toe met deze URL. Het transport is Streamable HTTP.","check.title":"Verbindingscontrole","check.about":"Dit leest je instellingen en stuurt geen verzoek, dus een firewall of de login van een tunnel blijft onzichtbaar.","check.fine":"Niets in je instellingen staat een client in de weg.","check.no_external_url":"Er is geen internetadres, dus Claude en ChatGPT kunnen niet verbinden; apps in je eigen netwerk wel. Zet externe toegang van Nabu Casa aan of vul een adres in bij Instellingen → Systeem → Netwerk.","check.private_host":"Je internetadres is privé en onbereikbaar voor Claude en ChatGPT.","check.port":"Je internetadres bevat een poort. Gehoste apps bereiken vaak alleen poort 443: stuur die door of gebruik een tunnel.","check.plain_http":"Je internetadres gebruikt gewoon HTTP. Gehoste apps weigeren dat en geheimen gaan onversleuteld over de lijn. Gebruik HTTPS.","check.proxy_untrusted":"Een proxy lijkt dit adres te bedienen, maar Home Assistant vertrouwt er geen. De verzoeken krijgen een 400 of gelden als lokaal. Zet X-Forwarded-For aan in de HTTP-instellingen en vertrouw de proxy.","check.proxy_refused":"Het afgelopen uur weigerde Home Assistant een verzoek om de proxyheaders. Controleer de vertrouwde proxy’s in de HTTP-instellingen.","check.local_only":"‘Alleen lokaal netwerk’ staat aan, dus verzoeken van internet worden geweigerd.","requests.title":"Recente verzoeken","requests.none":"Geen sinds de start van Home Assistant. Als een app het probeerde, kwam die niet tot hier.","requests.unknown":"Onbekende afzender","requests.forwarded":"via een proxy","authorize.title":"‘{name}’ toegang geven tot je huis?","authorize.redirect":"De toegang gaat naar:","authorize.document":"De naam komt van de website van de app.","authorize.preset":"Deze client is in dit paneel toegevoegd.","authorize.registration":"De app koos deze naam zelf en niemand heeft die gecontroleerd.","authorize.caution":"Sta het alleen toe als je deze aanmelding net zelf begon.","authorize.allow":"Toestaan","approvals.asks":"{name} vraagt","approvals.approve":"Goedkeuren","approvals.deny":"Weigeren","approvals.always":"Altijd toestaan","approvals.always_about":"‘Altijd’ geldt alleen voor precies deze wijziging van deze client.","approvals.none":"Er wacht niets","approvals.none_about":"Wil een assistent een deur openen of iets onomkeerbaars doen, dan vraagt die het eerst hier.","approvals.all":"Alle wachtende wijzigingen","change.reason":"Opgegeven reden","change.waits_for":"Wat je goedkeuring vereist","change.refused_for":"Wat wordt geweigerd","change.route":"Via {route}","change.arguments":"Het exacte verzoek","change.unchanged":"Er zou niets veranderen.","status.applied":"Toegepast","status.needs_restart":"Herstart nodig","status.unchanged":"Ongewijzigd","status.pending_approval":"Wacht","status.running":"Bezig","status.outcome_unknown":"Uitkomst onbekend","status.failed":"Mislukt","status.denied":"Geweigerd","status.expired":"Verlopen","status.void":"Vervallen","status.undone":"Ongedaan gemaakt","status.ok":"Beantwoord","chart.title":"De laatste 24 uur","chart.calls":"Aanroepen","chart.latency":"Gemiddelde duur","timeline.changes":"Wijzigingen","timeline.calls":"Aanroepen","timeline.show":"Tonen","timeline.who":"Wie","timeline.status":"Status","timeline.search":"Zoeken","timeline.none":"Niets te tonen.","timeline.newer":"Nieuwer","timeline.older":"Ouder","timeline.undo":"Ongedaan maken","timeline.undo_title":"Deze wijziging ongedaan maken?","health.title":"Bevindingen","health.about":"Wat in je huis kapot, verouderd of ongebruikt is. Je ziet elke oplossing vooraf en kunt die ongedaan maken.","health.none":"Niets gevonden.","health.skipped":"Niet volledig gecontroleerd: {what}","health.again":"Opnieuw controleren","health.fix":"Oplossing bekijken","health.apply":"Toepassen","health.also":"Ook: {others}","health.near":"Misschien {names}","health.tidiness":"Ook naar rommel zoeken","health.schedule":"Geplande controle","health.schedule_about":"Controleren en melden bij Reparaties","health.never":"Nooit","health.every":"Elke {hours} uur","severity.error":"Fout","severity.warning":"Waarschuwing","severity.info":"Tip","tools.catalog":"Grootte van de catalogus","tools.about":"Een model leest de catalogus in elk gesprek. De compacte lijst bevat alleen vastgezette tools en een zoekfunctie voor de rest.","tools.full":"Volledig","tools.compact":"Compact","tools.reading":"Tools die lezen","tools.writing":"Tools die handelen","tools.enabled":"Aan","tools.pinned":"Vastgezet","tools.voice":"Spraak","tools.ask":"Vragen","sources.title":"Tools van andere integraties","sources.about":"Een client met verborgen entiteiten krijgt er geen.","sources.none":"Niet aangeboden","sources.read":"Alleen die lezen","sources.control":"Alle; die handelen wachten op jou","sources.harmless":"Behandelen als alleen lezend","policy.protected":"Beschermde entiteiten","policy.protected_about":"Alles wat er een bereikt, wacht op jou. Sloten, alarmen, sirenes, kleppen, poorten en garagedeuren zijn al beschermd.","policy.protected_now":"Nu beschermd: {count}","outside.title":"Externe aanroepen","outside.about":"Home Assistant kan niet zien wat deze doen. Je eigen automatiseringen voeren ze uit zonder te vragen, tenzij ze iets openen. Markeer de aanroepen die een deur, poort of alarm bedienen.","outside.mark":"Markeer wat iets opent ({count})","outside.opens":"{name} opent iets","outside.allow":"Assistenten zelf een dienst laten aanroepen","outside.allow_about":"Een aanroep die gemarkeerd is of op openen lijkt, wacht nog steeds op jou.","outside.none":"Je automatiseringen en scripts hebben er geen.","policy.hidden":"Verborgen entiteiten","policy.hidden_about":"Deze bestaan voor geen enkele assistent. Bewerk een client om ze alleen daarvoor te verbergen.","policy.allow":"Alleen bepaalde tonen","policy.allow_about":"Kies je hier iets, dan is al het andere verborgen.","policy.exposed_only":"Alleen tonen wat voor Assist is ontsloten","policy.suggested":"Suggesties","policy.rules":"Regels","policy.rules_about":"De eerste regel die past beslist, vóór de standaardregels.","policy.no_rules":"Geen regels. De standaard geldt.","match.entities":"Entiteiten","match.areas":"Ruimtes","match.labels":"Labels","match.categories":"Categorieën","match.clients":"Clients","match.tools":"Tools","match.services":"Acties","match.kinds":"Soorten objecten","decision.allow":"Toestaan","decision.ask":"Vragen","decision.deny":"Weigeren","rule.title":"Regel","rule.add":"Regel toevoegen","rule.numbered":"Regel {number}","rule.raise":"{name} omhoog","rule.decision":"Beslissing","rule.about":"Alle ingevulde velden moeten passen. Bij entiteiten, acties en tools is * een jokerteken.","rule.everything":"Alles","rule.exact":"Eén exacte wijziging","rule.too_wide":"Dit staat alles toe zonder te vragen, ook deuren openen.","rule.argument":"Een waarde in het verzoek toetsen","rule.path":"Pad, zoals data.temperature","rule.equals":"Gelijk aan","rule.contains":"Bevat","rule.above":"Boven","rule.below":"Onder","trial.title":"Wat gebeurt er als…","trial.client":"Client","trial.tool":"Tool","trial.arguments":"Argumenten, in YAML of JSON","trial.about":"Dit is een proef. Er wordt niets uitgevoerd.","trial.run":"Proberen","trial.allow":"Het zou doorgaan.","trial.ask":"Het zou op je goedkeuring wachten.","settings.safety":"Veiligheid","settings.read_only":"Alleen-lezen","settings.read_only_about":"Geen client kan iets bedienen of wijzigen.","settings.ask_always":"Vragen voor elke wijziging","settings.ask_always_about":"Elke opdracht en wijziging wacht op een beheerder.","settings.phones":"Telefoons voor meldingen","settings.phones_about":"Ze krijgen een link als een wijziging wacht, zonder details.","settings.no_phones":"Installeer de Home Assistant-app op een telefoon, dan verschijnt die hier.","settings.network":"Netwerk","settings.local_only":"Alleen lokaal netwerk","settings.local_only_about":"Weigert verzoeken van internet en via Nabu Casa.","settings.lan_enabled":"Ook luisteren op een LAN-poort","settings.lan_enabled_about":"Gewoon HTTP voor het lokale netwerk, buiten de webserver van Home Assistant om.","settings.lan_port":"LAN-poort","settings.agents":"Gespreksagenten","settings.llm_api":"Tools aanbieden aan gespreksagenten","settings.llm_api_about":"Voegt MCP Steward toe onder ‘Home Assistant bedienen’ in de instellingen van een agent.","settings.llm_republish":"Aanbieden via de MCP-server van Home Assistant","settings.llm_republish_about":"Iedereen met een Home Assistant-token kan ze dan gebruiken.","settings.speakers":"Wat andere gebruikers en spraaksatellieten mogen","settings.exposed":"Alleen wat voor Assist is ontsloten","settings.storage":"Geschiedenis en bestanden","settings.retention_days":"Dagen om de tijdlijn te bewaren","settings.git_commits":"Elke wijziging vastleggen in git","settings.git_commits_about":"Als je configuratiemap een git-repository is.","settings.file_roots":"Meer toegankelijke mappen","settings.file_roots_about":"Binnen de configuratiemap, zoals esphome.","settings.screenshots":"Schermafbeeldingen van dashboards","settings.screenshots_about":"Een dienst die werkt als de app Puppet. Laat leeg om die app te gebruiken.","settings.guidance":"Instructies en notities","settings.instructions":"Jouw instructies","settings.instructions_about":"Elke assistent krijgt ze bij het verbinden. Ze sturen; alleen het beleid bindt.","notes.title":"Notities","notes.about":"Wat de assistenten over je huis onthouden. Zij kunnen ook notities schrijven.","notes.note":"Notitie","notes.new":"Nieuwe notitie"};var ys={de:ms,en:st,es:gs,fr:fs,nl:bs},vs=[["day",86400],["hour",3600],["minute",60],["second",1]],ve="en",Dt=ys.en,Lt={},ws=new Intl.DateTimeFormat;function _s(n){let{time_format:t,time_zone:e}=n.locale;ve=n.language,Dt=ys[ve.split("-")[0]]??st,Lt={timeStyle:"short",hourCycle:t==="12"?"h12":t==="24"?"h23":void 0,timeZone:e==="server"?n.config.time_zone:void 0},ws=new Intl.DateTimeFormat(ve,{...Lt,dateStyle:"medium"})}var o=(n,t={})=>(Dt[n]??st[n]).replace(/\{(\w+)\}/g,(e,s)=>String(t[s])),N=(n,t)=>Dt[`${n}.${t}`]??t,Ht=n=>new Date(typeof n=="number"?n*1e3:n),Q=n=>ws.format(Ht(n)),It=n=>Ht(n).toLocaleTimeString(ve,Lt);function qe(n){let t=(Ht(n).getTime()-Date.now())/1e3,[e,s]=vs.find(([,a])=>Math.abs(t)>=a)??vs[3];return new Intl.RelativeTimeFormat(ve,{numeric:"auto"}).format(Math.round(t/s),e)}var X=n=>n.toLocaleString(ve,{maximumFractionDigits:1});var B={ATTRIBUTE:1,CHILD:2,PROPERTY:3,BOOLEAN_ATTRIBUTE:4,EVENT:5,ELEMENT:6},pe=n=>(...t)=>({_$litDirective$:n,values:t}),ne=class{constructor(t){}get _$AU(){return this._$AM._$AU}_$AT(t,e,s){this._$Ct=t,this._$AM=e,this._$Ci=s}_$AS(t,e){return this.update(t,e)}update(t,e){return this.render(...e)}};var{I:hn}=ps,$s=n=>n;var nt=n=>n.strings===void 0,ks=()=>document.createComment(""),ye=(n,t,e)=>{let s=n._$AA.parentNode,i=t===void 0?n._$AB:t._$AA;if(e===void 0){let a=s.insertBefore(ks(),i),r=s.insertBefore(ks(),i);e=new hn(a,r,n,n.options)}else{let a=e._$AB.nextSibling,r=e._$AM,u=r!==n;if(u){let c;e._$AQ?.(n),e._$AM=n,e._$AP!==void 0&&(c=n._$AU)!==r._$AU&&e._$AP(c)}if(a!==i||u){let c=e._$AA;for(;c!==a;){let g=$s(c).nextSibling;$s(s).insertBefore(c,i),c=g}}}return e},ie=(n,t,e=n)=>(n._$AI(t,e),n),mn={},it=(n,t=mn)=>n._$AH=t,xs=n=>n._$AH,at=n=>{n._$AR(),n._$AA.remove()};var As=(n,t,e)=>{let s=new Map;for(let i=t;i<=e;i++)s.set(n[i],i);return s},ot=pe(class extends ne{constructor(n){if(super(n),n.type!==B.CHILD)throw Error("repeat() can only be used in text expressions")}dt(n,t,e){let s;e===void 0?e=t:t!==void 0&&(s=t);let i=[],a=[],r=0;for(let u of n)i[r]=s?s(u,r):r,a[r]=e(u,r),r++;return{values:a,keys:i}}render(n,t,e){return this.dt(n,t,e).values}update(n,[t,e,s]){let i=xs(n),{values:a,keys:r}=this.dt(t,e,s);if(!Array.isArray(i))return this.ut=r,a;let u=this.ut??=[],c=[],g,m,h=0,v=i.length-1,f=0,T=a.length-1;for(;h<=v&&f<=T;)if(i[h]===null)h++;else if(i[v]===null)v--;else if(u[h]===r[f])c[f]=ie(i[h],a[f]),h++,f++;else if(u[v]===r[T])c[T]=ie(i[v],a[T]),v--,T--;else if(u[h]===r[T])c[T]=ie(i[h],a[T]),ye(n,c[T+1],i[h]),h++,T--;else if(u[v]===r[f])c[f]=ie(i[v],a[f]),ye(n,i[h],i[v]),v--,f++;else if(g===void 0&&(g=As(r,f,T),m=As(u,h,v)),g.has(u[h]))if(g.has(u[v])){let M=m.get(r[f]),Ct=M!==void 0?i[M]:null;if(Ct===null){let Jt=ye(n,i[h]);ie(Jt,a[f]),c[f]=Jt}else c[f]=ie(Ct,a[f]),ye(n,i[h],Ct),i[M]=null;f++}else at(i[v]),v--;else at(i[h]),h++;for(;f<=T;){let M=ye(n,c[T+1]);ie(M,a[f]),c[f++]=M}for(;h<=v;){let M=i[h++];M!==null&&at(M)}return this.ut=r,it(n,c),R}});var Le=pe(class extends ne{constructor(n){if(super(n),n.type!==B.PROPERTY&&n.type!==B.ATTRIBUTE&&n.type!==B.BOOLEAN_ATTRIBUTE)throw Error("The `live` directive is not allowed on child or event bindings");if(!nt(n))throw Error("`live` bindings can only contain a single expression")}render(n){return n}update(n,[t]){if(t===R||t===d)return t;let e=n.element,s=n.name;if(n.type===B.PROPERTY){if(t===e[s])return R}else if(n.type===B.BOOLEAN_ATTRIBUTE){if(!!t===e.hasAttribute(s))return R}else if(n.type===B.ATTRIBUTE&&e.getAttribute(s)===t+"")return R;return it(n),t}});var De=(n,t)=>{let e=n._$AN;if(e===void 0)return!1;for(let s of e)s._$AO?.(t,!1),De(s,t);return!0},rt=n=>{let t,e;do{if((t=n._$AM)===void 0)break;e=t._$AN,e.delete(n),n=t}while(e?.size===0)},Cs=n=>{for(let t;t=n._$AM;n=t){let e=t._$AN;if(e===void 0)t._$AN=e=new Set;else if(e.has(n))break;e.add(n),bn(t)}};function gn(n){this._$AN!==void 0?(rt(this),this._$AM=n,Cs(this)):this._$AM=n}function fn(n,t=!1,e=0){let s=this._$AH,i=this._$AN;if(i!==void 0&&i.size!==0)if(t)if(Array.isArray(s))for(let a=e;a<s.length;a++)De(s[a],!1),rt(s[a]);else s!=null&&(De(s,!1),rt(s));else De(this,n)}var bn=n=>{n.type==B.CHILD&&(n._$AP??=fn,n._$AQ??=gn)},lt=class extends ne{constructor(){super(...arguments),this._$AN=void 0}_$AT(t,e,s){super._$AT(t,e,s),Cs(this),this.isConnected=t._$AU}_$AO(t,e=!0){t!==this.isConnected&&(this.isConnected=t,t?this.reconnected?.():this.disconnected?.()),e&&(De(this,t),rt(this))}setValue(t){if(nt(this._$Ct))this._$Ct._$AI(t,this);else{let e=[...this._$Ct._$AH];e[this._$Ci]=t,this._$Ct._$AI(e,this,0)}}disconnected(){}reconnected(){}};var Ut=new WeakMap,Ss=pe(class extends lt{render(n){return d}update(n,[t]){let e=t!==this.G;return e&&this.rt(void 0),(e||this.lt!==this.ct)&&(this.G=t,this.ht=n.options?.host,this.rt(this.ct=n.element)),d}rt(n){if(this.G!==void 0)if(this.isConnected||(n=void 0),typeof this.G=="function"){let t=this.ht??globalThis,e=Ut.get(t);e===void 0&&(e=new WeakMap,Ut.set(t,e)),e.get(this.G)!==void 0&&this.G.call(this.ht,void 0),e.set(this.G,n),n!==void 0&&this.G.call(this.ht,n)}else this.G.value=n}get lt(){return typeof this.G=="function"?Ut.get(this.ht??globalThis)?.get(this.G):this.G?.value}disconnected(){this.lt===this.ct&&this.rt(void 0)}reconnected(){this.rt(this.ct)}});var vn={success:"check-circle-outline",info:"information-outline",warning:"alert-outline",error:"alert-circle-outline"},j=n=>n.target.value,O=(n,t,e)=>[...n.filter(s=>s!==t),...e?[t]:[]],H=n=>l`<ha-icon icon="mdi:${n}" aria-hidden="true"></ha-icon>`,q=(n,t)=>l`<span class="badge ${n}">${t}</span>`,C=(n,t)=>l`<div class="alert ${n}" role=${n==="error"?"alert":"status"}>
${H(vn[n])}
<div class="grow">${t}</div>
</div>`,k=n=>n?l`<p class="hint">${n}</p>`:d,W=n=>l`<p class="empty">${n}</p>`,_=(n,t,e=d)=>l`<section class="card">
<div class="head">
<h2>${n}</h2>
${e}
</div>
${t}
</section>`,A=(n,t,e="",s=!1)=>l`<button type="button" class=${e} ?disabled=${s} @click=${t}>${n}</button>`,L=(n,t,e,s=!1)=>l`<button
type="button"
class="icon"
title=${t}
aria-label=${t}
?disabled=${s}
@click=${e}
>
${H(n)}
</button>`,He=(n,t,e,s=!1)=>l`<input
type="checkbox"
role="switch"
aria-label=${n}
.checked=${Le(t)}
?disabled=${s}
@change=${i=>e(i.target.checked)}
/>`,z=(n,t,e,s)=>l`<label class="row">
<span class="grow">${n}${t?l`<small>${t}</small>`:d}</span>
${He(n,e,s)}
</label>`,$=(n,t,e)=>l`<div class="field">
<label><span>${n}</span>${t}</label>${k(e)}
</div>`,V=(n,t,e="text")=>l`<input
type=${e}
step="any"
.value=${n}
@change=${s=>t(j(s))}
/>`,ct=(n,t)=>l`<input
required
maxlength="64"
pattern=".*\\S.*"
.value=${n}
@input=${e=>t(j(e))}
/>`,E=(n,t,e)=>l`<select @change=${s=>e(j(s))}>
${n.map(([s,i])=>l`<option value=${s} .selected=${Le(s===t)}>${i}</option>`)}
</select>`;function ut(n,t){let e=n&&new Date((n-new Date(n*1e3).getTimezoneOffset()*60)*1e3),s=i=>t(i?new Date(i).getTime()/1e3:null);return V(e?e.toISOString().slice(0,16):"",s,"datetime-local")}var Mt=n=>l`<pre tabindex="0">${n}</pre>`,F=n=>t=>{t.preventDefault(),n()};function yn(n){queueMicrotask(()=>n?.isConnected&&n.showModal())}var wn=n=>n.target.closest("dialog").close(),ee=(n,t,e)=>l`<dialog ${Ss(yn)} aria-label=${n} @close=${e}>
<div class="head">
<h2>${n}</h2>
${L("close",o("close"),wn)}
</div>
${t}
</dialog>`;var Ie="/mcp-steward",S={hass:void 0,events:new EventTarget},b=(n,t={})=>S.hass.callWS({...t,type:`mcp_steward/${n}`}),he=(n,t)=>b("tools/call",{tool:n,arguments:t});function we(n,t,e={}){n.dispatchEvent(new CustomEvent(t,{detail:e,bubbles:!0,composed:!0}))}function _e(n){history.pushState(null,"",`${Ie}/${n}`),we(window,"location-changed")}var D=n=>S.hass.states[n]?.attributes.friendly_name??n,$e=()=>S.hass.loadBackendTranslation("services"),ae=n=>n.message??String(n);var I=class extends G{constructor(){super(...arguments);this.busy=!1}createRenderRoot(){return this}toast(e){we(this,"hass-notification",{message:e})}async act(e){if(!this.busy){this.busy=!0;try{return await e()}catch(s){this.toast(ae(s));return}finally{this.busy=!1}}}};p([w()],I.prototype,"busy",2);var _n=5e3,P=class extends I{constructor(){super(...arguments);this.subject="";this.failure="";this.follows="news";this.loads=0;this.refresh=async()=>{let e=++this.loads;try{let s=await this.load();e===this.loads&&([this.data,this.failure]=[s,""])}catch(s){e===this.loads&&(this.failure=ae(s))}}}connectedCallback(){super.connectedCallback(),this.follows!=="nothing"&&S.events.addEventListener("news",this.refresh),this.timer=window.setInterval(()=>{(this.follows==="everything"||this.failure&&this.follows==="news")&&!document.hidden&&this.refresh()},_n),this.refresh()}disconnectedCallback(){super.disconnectedCallback(),S.events.removeEventListener("news",this.refresh),clearInterval(this.timer)}render(){let e=this.failure?d:l`<p class="empty" role="status">${o("loading")}</p>`;return l`${this.failure?C("error",this.failure):d}
${this.data===void 0?e:this.view(this.data)}`}};p([x()],P.prototype,"subject",2),p([w()],P.prototype,"data",2),p([w()],P.prototype,"failure",2);var U=class extends P{async save(t){this.data={...this.data,settings:{...this.data.settings,...t}};try{return await b("settings/update",{settings:t}),!0}catch(e){return this.toast(ae(e)),await this.refresh(),!1}}};var $n={applied:"success",needs_restart:"warning",pending_approval:"warning",outcome_unknown:"warning",running:"info",failed:"error",denied:"error"},kn={"+":"added","-":"removed","@":"place","=":"object"},xn=/^(.+?)(?: on (\w+\.\w+|any \w+))?(?: \(through (.+?)\))?: (.+)$/s,Ue=({status:n,undone_by:t})=>t?q("plain",o("status.undone")):q($n[n]??"plain",N("status",n)),Ts=n=>n?Mt(n.split(`
`).map(t=>l`<div class=${kn[t[0]]??""}>${t}</div>`)):d;function Es(n){let[t,e]=n.split(".");return S.hass.localize(`component.${t}.services.${e}.name`)||n}function Me({summary:n}){let[,t,e,s=""]=/^(\w+\.\w+) on (.+?)( \{.*)?$/s.exec(n)??[];if(!t)return n.replace(/^[a-z](?=\w* )/,a=>a.toUpperCase());let i=e.replace(/\w+\.\w+/g,D);return(t===e?i:`${i}: ${Es(t)}`)+s}function An(n){let[,t,e,s,i]=xn.exec(n)??[];if(!t)return l`<li class="row">${n}</li>`;let a=s?.split(" > ").map(r=>`“${D(r)}”`).join(" → ");return l`<li class="row">
${H("shield-alert-outline")}
<span class="grow">
<b>${e?`${D(e)}: `:""}${Es(t)}</b>
${a?l`<span class="line">${o("change.route",{route:a})}</span>`:d}
<small>${e?`${e} · `:""}${i}</small>
</span>
</li>`}var Bt=(n,t)=>t?.length?l`<h3>${n}</h3>
<ul class="reach">
${t.map(An)}
</ul>`:d,Ps=({error:n,faults:t})=>n?C("error",l`${n}${t?.map(e=>l`<p>${e.error}</p>`)}`):d,dt=n=>l`${n.status==="unchanged"?C("info",o("change.unchanged")):d}
${Ps(n)} ${Bt(o("change.refused_for"),n.reasons)}
${Bt(o("change.waits_for"),n.needs_approval)} ${Ts(n.diff)}`,pt=n=>l`<p class="hint">${n.by} · ${Q(n.at)}</p>
${n.reason?l`<h3>${o("change.reason")}</h3>
<blockquote>${n.reason}</blockquote>`:d}
${Ps(n)} ${Bt(o("change.waits_for"),n.asks)}
${n.arguments?l`<details ?open=${"data"in n.arguments}>
<summary>${o("change.arguments")}</summary>
${Mt(JSON.stringify(n.arguments,null,2))}
</details>`:d}
${Ts(n.diff)}`;var ht=class extends P{constructor(){super(...arguments);this.seen=new Map;this.follows="everything"}async load(){let e=u=>b("changes/get",{change_id:u});if(await $e(),this.subject)return[await e(this.subject)];let s=await b("changes/waiting"),a=[...this.seen.values()].filter(u=>["pending_approval","running"].includes(u.status)).filter(u=>!s.some(({change_id:c})=>c===u.change_id)),r=await Promise.all(a.map(u=>e(u.change_id)));for(let u of[...s,...r])this.seen.set(u.change_id,u);return[...this.seen.values()]}decide({change_id:e},s,i=!1){return this.act(async()=>{await b("changes/decide",{change_id:e,approve:s,always:i}),await this.refresh()})}change(e){let s=()=>l`<div class="actions">
${A(o("approvals.deny"),()=>this.decide(e,!1),"danger",this.busy)}
${A(o("approvals.always"),()=>this.decide(e,!0,!0),"",this.busy)}
${A(o("approvals.approve"),()=>this.decide(e,!0),"filled",this.busy)}
</div>
${k(`${o("expires",{when:qe(e.expires)})}. ${o("approvals.always_about")}`)}`;return _(o("approvals.asks",{name:e.by}),l`<p class="lead">${Me(e)}</p>
${pt(e)} ${e.status==="pending_approval"?s():d}`,l`<span role="status">${Ue(e)}</span>`)}view(e){return e.length?l`${ot(e,s=>s.change_id,s=>this.change(s))}
${this.subject?l`<a class="link" href="${Ie}/approvals">${o("approvals.all")}</a>`:d}`:l`<div class="empty large">
${H("shield-check-outline")}
<h2>${o("approvals.none")}</h2>
<p>${o("approvals.none_about")}</p>
</div>`}};ht=p([y("steward-approvals")],ht);var zs=["read","control","build"];var Cn=50,Sn=0,te=class extends I{constructor(){super(...arguments);this.label="";this.items=[];this.choices=[];this.set=()=>{};this.typed="";this.list=`choices-${Sn++}`}add(e){let s=j(e).trim(),i=this.choices.filter(a=>a.some(r=>r.toLowerCase()===s.toLowerCase()));s&&this.set(O(this.items,i.length===1?i[0][0]:s,!0)),e.target.value=this.typed=""}press(e){e.key==="Enter"&&(e.preventDefault(),this.add(e))}render(){let e=this.choices.filter(i=>!this.items.includes(i[0])&&i.join(" ").toLowerCase().includes(this.typed)).slice(0,Cn),s=this.items.map(i=>{let a=this.choices.find(([u])=>u===i)?.[1]??i,r=()=>this.set(O(this.items,i,!1));return l`<span class="chip" title=${i}>
${a}${L("close",o("remove_item",{name:a}),r)}
</span>`});return l`<label>
<span>${this.label}</span>
<input
list=${this.list}
placeholder=${o("type_to_add")}
@input=${i=>this.typed=j(i).toLowerCase()}
@change=${this.add}
@keydown=${this.press}
/>
</label>
<datalist id=${this.list}>
${e.map(([i,a])=>l`<option value=${i}>${a}</option>`)}
</datalist>
<div class="chips">${s}</div>`}};p([x()],te.prototype,"label",2),p([x({attribute:!1})],te.prototype,"items",2),p([x({attribute:!1})],te.prototype,"choices",2),p([x({attribute:!1})],te.prototype,"set",2),p([w()],te.prototype,"typed",2),te=p([y("steward-chips")],te);var ke=(n,t,e,s,i)=>l`<div class="field">
<steward-chips .label=${n} .items=${t} .choices=${e} .set=${s}></steward-chips>
${k(i)}
</div>`;var Rs=["entities","areas","labels","categories"],Tn=["automation","script","scene","helpers"];async function gt(){let{hass:n}=S,[t,...e]=await Promise.all([{type:"config/label_registry/list"},...Tn.map(s=>({type:"config/category_registry/list",scope:s}))].map(s=>n.callWS(s)));return{entities:Object.keys(n.states).map(s=>[s,D(s)]),areas:Object.values(n.areas).map(s=>[s.area_id,s.name]),labels:t.map(s=>[s.label_id,s.name]),categories:e.flat().map(s=>[s.category_id,s.name])}}var mt=(n,t,e)=>l`<div class="grid">
${Rs.map(s=>ke(o(`match.${s}`),t[s],n[s],i=>e({...t,[s]:i})))}
</div>`,ft=(n,t,e)=>l`${mt(n,t.hide,s=>e({...t,hide:s}))}
<details ?open=${Rs.some(s=>t.allow[s].length)}>
<summary>${o("policy.allow")}</summary>
${k(o("policy.allow_about"))}
${mt(n,t.allow,s=>e({...t,allow:s}))}
</details>
${z(o("policy.exposed_only"),"",t.exposed_only,s=>e({...t,exposed_only:s}))}`;var En=["webhook","key","oauth"],Ns={entities:[],areas:[],labels:[],categories:[]},js={name:"",profile:"control",expires:null,compact:!1,cameras:!1,code:!1,visibility:{hide:Ns,allow:Ns,exposed_only:!1}},Wt=()=>zs.map(n=>[n,o(`profile.${n}`)]),Vt=(n,t)=>$(o("client.profile"),E(Wt(),n,e=>t(e)),o(`profile.${n}_about`)),K=class extends P{constructor(){super(...arguments);this.changes={};this.auth="webhook";this.refusal="";this.redirects="";this.follows="nothing"}load(){return gt()}get draft(){return{...this.client??js,...this.changes}}set(e){return s=>this.changes={...this.changes,[e]:s}}send(e,s={}){return this.act(async()=>{let{client_id:i,auth:a=this.auth}=this.client??{};try{let r=await b(`clients/${e}`,{client_id:i,...s}),u=e==="create"||e==="rotate";this.done(u?{name:this.draft.name,auth:a,access:r}:void 0)}catch(r){this.refusal=ae(r)}})}submit(){if(this.client)return this.send("update",this.changes);let e=this.auth==="oauth"?this.redirects.match(/\S+/g):void 0;return this.send("create",{profile:js.profile,...this.changes,auth:this.auth,...e&&{redirect_uris:e}})}confirmation(e){return l`<p>${o(`client.${e}_about`,{name:this.client.name})}</p>
<div class="actions">
${A(o("cancel"),()=>this.doubt=void 0)}
${A(o(`client.${e}`),()=>this.send(e),"filled danger",this.busy)}
</div>`}authFields(){let e=En.map(i=>[i,o(`auth.${i}`)]),s=V(this.redirects,i=>this.redirects=i);return l`${$(o("client.auth"),E(e,this.auth,i=>this.auth=i),o(`auth.${this.auth}_about`))}
${this.auth==="oauth"?$(o("client.redirects"),s,o("client.redirects_about")):d}`}view(e){let{draft:s,client:i}=this,a=this.refusal?C("error",this.refusal):d;return this.doubt?l`${a}${this.confirmation(this.doubt)}`:l`<form @submit=${F(()=>this.submit())}>
${$(o("name"),ct(s.name,this.set("name")))}
${Vt(s.profile,this.set("profile"))} ${i?d:this.authFields()}
${$(o("client.expires"),ut(s.expires,this.set("expires")))}
${z(o("client.compact"),o("client.compact_about"),s.compact,this.set("compact"))}
${z(o("client.cameras"),o("client.cameras_about"),s.cameras,this.set("cameras"))}
${s.profile==="read"?d:z(o("client.code"),o("client.code_about"),!!s.code,this.set("code"))}
<details>
<summary>${o("policy.hidden")}</summary>
${ft(e,s.visibility,this.set("visibility"))}
</details>
${a}
<div class="actions">
${i?[A(o("client.revoke"),()=>this.doubt="revoke","danger"),A(o("client.rotate"),()=>this.doubt="rotate")]:d}
<button class="filled" ?disabled=${this.busy}>${o(i?"save":"add")}</button>
</div>
</form>`}};p([x({attribute:!1})],K.prototype,"client",2),p([x({attribute:!1})],K.prototype,"done",2),p([w()],K.prototype,"changes",2),p([w()],K.prototype,"auth",2),p([w()],K.prototype,"doubt",2),p([w()],K.prototype,"refusal",2),K=p([y("steward-client-form")],K);var bt=class extends P{constructor(){super(...arguments);this.follows="nothing"}async load(){let e=await b("oauth/request",{request_id:this.subject});return{...e,name:e.client_name.slice(0,64)}}decide(e){let{name:s,profile:i}=this.data;return this.act(async()=>{let a={request_id:this.subject,approve:e,...e&&{name:s,profile:i}};location.assign((await b("oauth/decide",a)).redirect)})}view(e){let{client_name:s,identified_by:i,redirect_host:a}=e;return _(o("authorize.title",{name:s}),l`<form @submit=${F(()=>this.decide(!0))}>
<p class="lead">${o("authorize.redirect")} <b>${a}</b></p>
${C(i==="preset"?"info":"warning",`${o(`authorize.${i}`)} ${o("authorize.caution")}`)}
${$(o("name"),ct(e.name,r=>this.data={...e,name:r}))}
${Vt(e.profile,r=>this.data={...e,profile:r})}
<div class="actions">
${A(o("approvals.deny"),()=>this.decide(!1),"danger",this.busy)}
<button class="filled" ?disabled=${this.busy}>${o("authorize.allow")}</button>
</div>
</form>`)}};bt=p([y("steward-authorize")],bt);var xe="home-assistant",vt=n=>JSON.stringify(n,null,2),qs=n=>`'${n.replaceAll("'","'\\''")}'`,Gt=n=>n?{headers:{Authorization:`Bearer ${n}`}}:{},Pn=n=>n?` --header ${qs(`Authorization: Bearer ${n}`)}`:"",Os=n=>(t,e)=>`${n} mcp add --scope user --transport http ${xe} ${qs(t)}${Pn(e)}`;function zn(n,t){let e=["-y","mcp-remote",n];n.startsWith("http:")&&e.push("--allow-http"),t&&e.push("--header","Authorization:${AUTHORIZATION}");let s=t?{AUTHORIZATION:`Bearer ${t}`}:void 0;return vt({mcpServers:{[xe]:{command:"npx",args:e,env:s}}})}var Be=[{name:"Claude",steps:"steps.claude",hosted:!0},{name:"Claude Desktop",steps:"steps.desktop",file:"claude_desktop_config.json",text:zn},{name:"Claude Code",steps:"steps.terminal",text:Os("claude")},{name:"ChatGPT",steps:"steps.chatgpt",hosted:!0},{name:"Codex",steps:"steps.file",file:"~/.codex/config.toml",text:(n,t)=>`[mcp_servers.${xe}]
url = ${JSON.stringify(n)}`+(t?`
http_headers = { Authorization = "Bearer ${t}" }`:"")},{name:"Gemini CLI",steps:"steps.terminal",text:Os("gemini")},{name:"VS Code",steps:"steps.vscode",text:(n,t)=>vt({servers:{[xe]:{type:"http",url:n,...Gt(t)}}})},{name:"Cursor",steps:"steps.file",file:"~/.cursor/mcp.json",text:(n,t)=>vt({mcpServers:{[xe]:{url:n,...Gt(t)}}})},{name:"OpenCode",steps:"steps.opencode",file:"~/.config/opencode/opencode.json",text:(n,t)=>{let e={type:"remote",url:n,...t&&{oauth:!1},...Gt(t)};return vt({mcp:{servers:{[xe]:e}}})}},{name:"Open WebUI",steps:"steps.openwebui"},{name:"Valet",steps:"steps.any"}];var J=class extends I{constructor(){super(...arguments);this.auth="webhook";this.addresses={};this.appName=Be[0].name;this.place="";this.copied=""}async copy(e,s){if(getSelection()?.selectAllChildren(s),navigator.clipboard)await navigator.clipboard.writeText(e);else if(!document.execCommand("copy"))return;this.copied=e}copyable(e,s,i){if(!i)return d;let a=()=>this.act(()=>this.copy(i,this.querySelector(`#${e}`))),r=this.copied===i;return l`<h3>${s}</h3>
<div class="copyable">
<pre id=${e}>${i}</pre>
${L(r?"check":"content-copy",o(r?"copied":"copy",{name:s}),a)}
</div>`}render(){let{access:e,auth:s}=this,i=Be.find(f=>f.name===this.appName)??Be.at(-1),a={...this.addresses};Object.values(a).includes(location.origin)||(a.browser=location.origin),s==="oauth"&&delete a.lan;let r=!i.hosted&&a.local?"local":Object.keys(a)[0],u=this.place in a?this.place:r,c=a[u]+e.path,g=s==="key"?e.key??"YOUR_KEY":void 0,m=Be.map(({name:f})=>[f,f]),h=Object.keys(a).map(f=>[f,N("place",f)]),v=i.hosted&&(u==="local"||!c.startsWith("https:"));return l`<div class="grid">
${$(o("setup.app"),E([...m,["",o("setup.other")]],this.appName,f=>this.appName=f))}
${$(o("setup.address"),E(h,u,f=>this.place=f))}
</div>
${v?C("warning",o("setup.needs_public",{app:i.name})):d}
${i.hosted&&g?C("warning",o("setup.no_key",{app:i.name})):d}
<p>${o(i.steps,{file:i.file??""})}</p>
${this.copyable("text",i.name,i.text?.(c,g))} ${this.copyable("url","URL",c)}
${this.copyable("key",o("auth.key"),e.key)}
${this.copyable("oauth-id",o("setup.client_id"),e.oauth_client_id)}
${this.copyable("oauth-secret",o("setup.client_secret"),e.oauth_client_secret)}
${e.key||e.oauth_client_secret?C("info",o("setup.once")):d}
${k(o(`setup.about_${s}`))}`}};p([x({attribute:!1})],J.prototype,"access",2),p([x()],J.prototype,"auth",2),p([x({attribute:!1})],J.prototype,"addresses",2),p([w()],J.prototype,"appName",2),p([w()],J.prototype,"place",2),p([w()],J.prototype,"copied",2),J=p([y("steward-setup")],J);var Rn={webhook:"link-variant",key:"key-variant",oauth:"account-key"},Ls=5,me=class extends P{constructor(){super(...arguments);this.allRequests=!1;this.follows="everything"}load(){return Promise.all([b("clients/list"),b("connection/check"),b("requests/list")])}client(e){let{name:s,auth:i,expires:a,last_seen:r}=e,u=a!==null&&a*1e3<=Date.now(),c=[o(`auth.${i}`),r?o("client.seen",{when:qe(r)}):o("client.never_seen"),...a&&!u?[o("expires",{when:qe(a)})]:[]];return l`<li class="row">
${H(Rn[i])}
<span class="grow">
${s} ${q("info",o(`profile.${e.profile}`))}
${u?q("error",o("status.expired")):d}
<small>${c.join(" · ")}</small>
</span>
${A(o("client.set_up"),()=>this.wayIn={name:s,auth:i,access:e})}
${L("pencil",o("edit_item",{name:s}),()=>this.editing=e)}
</li>`}check({addresses:e,obstacles:s}){let i=s.map(({cause:a,value:r})=>C(a==="proxy_refused"?"error":"warning",l`${N("check",a)}${r?l`<small><code>${r}</code></small>`:d}`));return l`${i.length?i:C("success",o("check.fine"))}
<dl>
${Object.entries(e).map(([a,r])=>l`<dt>${N("place",a)}</dt>
<dd><code>${r}</code></dd>`)}
</dl>
${k(o("check.about"))}`}requests(e){if(!e.length)return W(o("requests.none"));let s=e.filter(r=>r.status>=400).slice(0,Ls),i=e.filter((r,u)=>this.allRequests||u<Ls||s.includes(r)),a=i.map(r=>l`<li class="row">
<span class="grow">
${r.client??o("requests.unknown")}
${r.reason?l`<span class="line">${r.reason}</span>`:d}
<small
>${Q(r.at)} ·
${r.route}${r.forwarded?` · ${o("requests.forwarded")}`:""}</small
>
</span>
${q(r.status<400?"success":"error",String(r.status))}
</li>`);return l`<ul>
${a}
</ul>
${i.length<e.length?A(o("more"),()=>this.allRequests=!0):d}`}editor(e){let s=e==="new"?void 0:e,i=a=>[this.editing,this.wayIn]=[void 0,a];return ee(s?.name??o("client.add"),l`<steward-client-form .client=${s} .done=${i}></steward-client-form>`,()=>this.editing=void 0)}setup({name:e,auth:s,access:i},{addresses:a}){return ee(o("setup.title",{name:e}),l`<steward-setup .access=${i} .auth=${s} .addresses=${a}></steward-setup>`,()=>this.wayIn=void 0)}view([e,s,i]){let a={name:"OAuth",auth:"oauth",access:{path:"/api/mcp_steward/mcp"}};return l`${_(o("client.title"),l`${e.length?l`<ul>
${e.map(r=>this.client(r))}
</ul>`:W(o("client.none"))}
<div class="row">
<small class="grow">${o("client.self_service")}</small>
${A(o("client.use_oauth"),()=>this.wayIn=a)}
</div>`,A(o("client.add"),()=>this.editing="new","filled"))}
${_(o("check.title"),this.check(s))}
${_(o("requests.title"),this.requests(i))}
${this.editing?this.editor(this.editing):d}
${this.wayIn?this.setup(this.wayIn,s):d}`}};p([w()],me.prototype,"editing",2),p([w()],me.prototype,"wayIn",2),p([w()],me.prototype,"allRequests",2),me=p([y("steward-connect")],me);var Ae=class extends P{constructor(){super(...arguments);this.follows="nothing";this.make=()=>this.act(async()=>{let e=await he(this.write.tool,this.write.arguments);if(e.error)return void(this.data=e);this.toast(N("status",e.status)),this.done(),e.status==="pending_approval"&&_e(`approvals/${e.change_id}`)})}load(){return he(this.write.tool,{...this.write.arguments,dry_run:!0})}view(e){let s=this.busy||e.status!=="dry_run";return l`${dt(e)}
<div class="actions">${A(this.write.confirm,this.make,"filled",s)}</div>`}};p([x({attribute:!1})],Ae.prototype,"write",2),p([x({attribute:!1})],Ae.prototype,"done",2),Ae=p([y("steward-preview")],Ae);var yt=(n,t,e=t)=>ee(n.title,l`<steward-preview .write=${n} .done=${e}></steward-preview>`,t);var Nn=100,jn=[0,6,24,168],Ce=class extends U{constructor(){super(...arguments);this.tidiness=!1;this.follows="nothing";this.again=()=>this.act(this.refresh)}async load(e){let s=this.tidiness?["all"]:[],[i,a]=await Promise.all([he("ha_audit",{checks:s,cursor:e,limit:Nn}),b("settings/get")]);if(i.error)throw new Error(i.error);return{...i,settings:a}}more({findings:e,cursor:s}){return this.act(async()=>{let i=await this.load(s);this.data={...i,findings:[...e,...i.findings]}})}finding({severity:e,message:s,id:i,name:a,file:r,line:u,also:c,did_you_mean:g,fix:m}){let h={tool:"ha_apply",arguments:{changes:m,reason:s}},v=()=>this.fixing={...h,title:a??o("health.fix"),confirm:o("health.apply")},f=[r&&(u?`${r}:${u}`:r),c&&o("health.also",{others:c.join(", ")}),g&&o("health.near",{names:g.join(", ")})];return l`<li class="row wrap">
<span class="grow">
${q(e,N("severity",e))} <b>${a??D(i??"")}</b>
<span class="line">${s}</span>
<small>${f.filter(Boolean).join(" · ")}</small>
</span>
${m?A(o("health.fix"),v):d}
</li>`}schedule({audit_hours:e}){let s=[...new Set([...jn,e])].map(a=>[String(a),a?o("health.every",{hours:a}):o("health.never")]),i=a=>this.save({audit_hours:Number(a)});return $(o("health.schedule_about"),E(s,String(e),i))}view(e){let s=()=>this.fixing=void 0,i=Object.entries(e.incomplete??{}).map(([r,u])=>`${r.replaceAll("_"," ")}. ${u.join(" ")}`),a=r=>(this.tidiness=r,this.refresh());return l`${_(o("health.title"),l`${k(o("health.about"))} ${z(o("health.tidiness"),"",this.tidiness,a)}
${e.findings.length?l`<ul>
${e.findings.map(r=>this.finding(r))}
</ul>`:C("success",o("health.none"))}
${e.cursor?A(o("more"),()=>this.more(e),"",this.busy):d}
${i.map(r=>C("info",o("health.skipped",{what:r})))}`,A(o("health.again"),this.again,"",this.busy))}
${_(o("health.schedule"),this.schedule(e.settings))}
${this.fixing?yt(this.fixing,s,()=>(s(),this.again())):d}`}};p([w()],Ce.prototype,"fixing",2),p([w()],Ce.prototype,"tidiness",2),Ce=p([y("steward-health")],Ce);var Ft=["clients","tools","services","entities","areas","labels","kinds"],On=["allow","ask","deny"],Ds=["equals","contains","above","below"];function Hs(n,t){let{argument:e,fingerprint:s,until:i}=n,a=Ft.filter(c=>n[c]?.length).map(c=>{let g=n[c].map(m=>t[c].find(([h])=>h===m)?.[1]??m);return`${o(`match.${c}`)}: ${g.join(", ")}`}),r=Ds.filter(c=>e&&c in e).map(c=>`${o(`rule.${c}`).toLowerCase()} ${e[c]}`);return[...a,e&&`${e.path} ${r.join(", ")}`,s&&o("rule.exact"),i&&o("expires",{when:Q(i)})].filter(Boolean).join(" · ")||o("rule.everything")}function qn(n){try{return JSON.parse(n)}catch{return n}}var ge=class extends I{constructor(){super(...arguments);this.changes={}}get draft(){return{...this.rule,...this.changes}}edit(e){Object.assign(this.changes,e),this.requestUpdate()}argument(){let e=this.draft.argument??{},s=a=>r=>{let{[a]:u,...c}=this.draft.argument??{},g=r?{...c,[a]:a==="equals"?qn(r):r}:c;this.edit({argument:Object.keys(g).length?g:null})},i=a=>$(o(`rule.${a}`),V(String(e[a]??""),s(a),["above","below"].includes(a)?"number":"text"));return l`<details ?open=${!!this.rule.argument}>
<summary>${o("rule.argument")}</summary>
${i("path")}
<div class="grid tight">${Ds.map(i)}</div>
</details>`}render(){let{draft:e}=this,s=On.map(r=>[r,o(`decision.${r}`)]),i=r=>this.edit({decision:r}),a=!(e.argument||e.fingerprint||Ft.some(r=>e[r]?.length));return l`<form @submit=${F(()=>this.done(this.draft))}>
<div class="grid">
${$(o("rule.decision"),E(s,e.decision,i))}
${$(o("name"),V(e.name??"",r=>this.edit({name:r})))}
</div>
${k(o("rule.about"))}
<div class="grid">
${Ft.map(r=>ke(o(`match.${r}`),e[r]??[],this.choices[r],u=>this.edit({[r]:u})))}
${$(o("client.expires"),ut(e.until,r=>this.edit({until:r})))}
</div>
${this.argument()}
${a&&e.decision==="allow"?C("warning",o("rule.too_wide")):d}
<div class="actions">
<button class="filled" ?disabled=${!!e.argument&&!e.argument.path}>
${o("save")}
</button>
</div>
</form>`}};p([x({attribute:!1})],ge.prototype,"rule",2),p([x({attribute:!1})],ge.prototype,"choices",2),p([x({attribute:!1})],ge.prototype,"done",2),ge=p([y("steward-rule-form")],ge);function wt({decision:n,name:t,...e},s,i,a){let{[i]:r,...u}=e,c=Object.values(u).every(g=>!g||Array.isArray(g)&&!g.length);return n===s&&r?.join()===a&&c}function Ln({name:n,used_by:t,opening:e},s,i){let a=c=>i({marked_openings:O(s,n,c)}),r=!!e||s.includes(n),u=[t.map(D).join(", "),e].filter(Boolean).join(" · ");return l`<li class="row">
<span class="grow">${n}<small>${u}</small></span>
${He(o("outside.opens",{name:n}),r,a,!!e)}
</li>`}function Dn(n,t,e){let s=t.filter(a=>!wt(a,"allow","services",n)),i=a=>e({rules:a?[...s,{decision:"allow",services:[n]}]:s});return z(n,"",s.length<t.length,i)}function Is(n,t,e){let s=[...new Set(n.map(a=>a.service))],i=l`<details>
<summary>${o("outside.mark",{count:n.length})}</summary>
<ul>
${n.map(a=>Ln(a,t.marked_openings,e))}
</ul>
</details>
<details>
<summary>${o("outside.allow")}</summary>
${k(o("outside.allow_about"))} ${s.map(a=>Dn(a,t.rules,e))}
</details>`;return _(o("outside.title"),l`${k(o("outside.about"))} ${n.length?i:W(o("outside.none"))}`)}var fe=class extends I{constructor(){super(...arguments);this.clients=[];this.tools=[];this.asked={client_id:"",tool:"ha_call_service",arguments:""};this.run=()=>this.act(async()=>{await $e(),this.outcome=await b("policy/try",this.asked)})}connectedCallback(){super.connectedCallback();let e=Object.keys(S.hass.states).find(s=>s.startsWith("lock."));this.asked.arguments||=`service: lock.unlock
target: ${e??"lock.front_door"}`}set(e){return s=>{this.asked[e]=s,this.outcome=void 0}}verdict({status:e,needs_approval:s}){return e!=="dry_run"?d:s?C("warning",o("trial.ask")):C("success",o("trial.allow"))}render(){let{asked:e,outcome:s}=this;e.client_id||=this.clients[0]?.[0]??"";let i=l`<textarea
class="mono"
rows="3"
.value=${e.arguments}
@input=${a=>this.set("arguments")(j(a))}
></textarea>`;return l`<form @submit=${F(this.run)}>
<div class="grid">
${$(o("trial.client"),E(this.clients,e.client_id,this.set("client_id")))}
${$(o("trial.tool"),E(this.tools,e.tool,this.set("tool")))}
</div>
${$(o("trial.arguments"),i,o("trial.about"))}
<div class="actions">
<button class="filled" ?disabled=${this.busy||!e.client_id}>
${o("trial.run")}
</button>
</div>
</form>
${s?[this.verdict(s),dt(s)]:d}`}};p([x({attribute:!1})],fe.prototype,"clients",2),p([x({attribute:!1})],fe.prototype,"tools",2),p([w()],fe.prototype,"outcome",2),fe=p([y("steward-trial")],fe);var Hn={allow:"success",ask:"warning",deny:"error"},_t=n=>[n,n];function Us(n,t,e){let s=a=>e({...t,entities:O(t.entities,a,!0)}),i=n.map(a=>A(`+ ${D(a)}`,()=>s(a),"chip"));return n.length?l`<h3>${o("policy.suggested")}</h3>
<div class="chips">${i}</div>`:d}var We=class extends U{async load(){let[t,e,s,{tools:i},a]=await Promise.all([b("settings/get"),b("policy/coverage"),b("clients/list"),b("tools/list"),gt()]),r={...a,clients:s.map(c=>[c.client_id,c.name]),tools:i.map(c=>_t(c.name)),kinds:e.kinds.map(_t),services:Object.entries(S.hass.services).flatMap(([c,g])=>["*",...Object.keys(g)].map(m=>_t(`${c}.${m}`)))},u=i.filter(c=>c.plans).map(c=>_t(c.name));return{settings:t,coverage:e,places:a,choices:r,writing:u}}protectedCard({settings:t,coverage:e,places:s}){let i=r=>this.save({protected:r}),a=Object.entries(e.protected).map(([r,u])=>l`<li class="row">
<span class="grow">${D(r)}<small>${r} · ${u}</small></span>
</li>`);return _(o("policy.protected"),l`${k(o("policy.protected_about"))} ${mt(s,t.protected,i)}
${Us(e.suggested.protect,t.protected,i)}
<details>
<summary>${o("policy.protected_now",{count:a.length})}</summary>
<ul>
${a}
</ul>
</details>`)}hiddenCard({settings:{visibility:t},coverage:e,places:s}){return _(o("policy.hidden"),l`${k(o("policy.hidden_about"))}
${ft(s,t,i=>this.save({visibility:i}))}
${Us(e.suggested.hide,t.hide,i=>this.save({visibility:{...t,hide:i}}))}`)}rule(t,e,{settings:{rules:s},choices:i}){let a=t.name||o("rule.numbered",{number:e+1}),r=()=>this.save({rules:s.toSpliced(e-1,2,t,s[e-1])});return l`<li class="row">
<span class="grow">
${q(Hn[t.decision],o(`decision.${t.decision}`))} ${a}
<small>${Hs(t,i)}</small>
</span>
${L("arrow-up",o("rule.raise",{name:a}),r,!e)}
${L("pencil",o("edit_item",{name:a}),()=>this.editing=t)}
${L("delete",o("remove_item",{name:a}),()=>this.save({rules:s.toSpliced(e,1)}))}
</li>`}editor(t,{settings:{rules:e},choices:s}){let i=()=>this.editing=void 0,r=l`<steward-rule-form
.rule=${t}
.choices=${s}
.done=${async u=>{let c=e.findIndex(g=>JSON.stringify(g)===JSON.stringify(t));await this.save({rules:c<0?[...e,u]:e.with(c,u)})&&i()}}
></steward-rule-form>`;return ee(o("rule.title"),r,i)}view(t){let e=t.settings.rules.map((s,i)=>this.rule(s,i,t));return l`${this.protectedCard(t)}
${Is(t.coverage.outside_calls,t.settings,s=>this.save(s))}
${this.hiddenCard(t)}
${_(o("policy.rules"),l`${k(o("policy.rules_about"))}
${e.length?l`<ul>
${e}
</ul>`:W(o("policy.no_rules"))}`,A(o("rule.add"),()=>this.editing={decision:"ask"},"filled"))}
${_(o("trial.title"),l`<steward-trial .clients=${t.choices.clients} .tools=${t.writing}></steward-trial>`)}
${this.editing?this.editor(this.editing,t):d}`}};p([w()],We.prototype,"editing",2),We=p([y("steward-policy")],We);var $t=class extends P{constructor(){super(...arguments);this.typed="";this.add=()=>this.act(async()=>{await this.write({op:"set",config:{text:this.typed}})&&(this.typed="")})}load(){return b("notes/list")}async write(e){let s=await he("ha_apply",{changes:[{kind:"note",...e}]}).catch(i=>({error:ae(i)}));return s.error&&this.toast(s.error),s.status==="pending_approval"&&_e(`approvals/${s.change_id}`),!s.error}note({id:e,text:s}){let i=a=>this.write({op:"set",id:e,config:{text:j(a)}});return l`<li class="row">
<textarea
class="grow"
rows="2"
maxlength="500"
aria-label=${o("notes.note")}
.value=${s}
@change=${i}
></textarea>
${L("delete",o("remove_item",{name:s}),()=>this.write({op:"delete",id:e}))}
</li>`}view(e){return l`${k(o("notes.about"))}
<ul>
${ot(e,s=>s.id,s=>this.note(s))}
</ul>
<form class="row" @submit=${F(this.add)}>
<input
class="grow"
required
maxlength="500"
aria-label=${o("notes.new")}
placeholder=${o("notes.new")}
.value=${Le(this.typed)}
@input=${s=>this.typed=j(s)}
/>
<button ?disabled=${this.busy}>${o("add")}</button>
</form>`}};$t=p([y("steward-notes")],$t);var kt=class extends U{async load(){let{entities:t,devices:e}=S.hass,[s,i]=await Promise.all([b("settings/get"),S.hass.callWS({type:"config/auth/list"})]),a=i.filter(u=>!u.system_generated&&!u.group_ids.includes("system-admin")).map(u=>[u.id,u.name]),r=Object.values(t).filter(u=>u.entity_id.startsWith("assist_satellite.")&&u.device_id).map(({device_id:u})=>[u,e[u].name_by_user??e[u].name??u]);return{settings:s,speakers:[...a,...r]}}flag(t){let e=s=>this.save({[t]:s});return z(o(`settings.${t}`),o(`settings.${t}_about`),this.data.settings[t],e)}count(t){let e=s=>this.save({[t]:Number(s)});return $(o(`settings.${t}`),V(String(this.data.settings[t]),e,"number"))}phones({phones:t}){let e=Object.keys(S.hass.services.notify??{}).filter(i=>i.startsWith("mobile_app_")),s=[...new Set([...e,...t])].map(i=>z(i.replace("mobile_app_","").replaceAll("_"," "),`notify.${i}`,t.includes(i),a=>this.save({phones:O(t,i,a)})));return l`${k(o(s.length?"settings.phones_about":"settings.no_phones"))}${s}`}speakers({settings:{llm_profiles:t},speakers:e}){let s=[["",o("settings.exposed")],...Wt()],i=e.map(([a,r])=>{let{[a]:u="",...c}=t;return $(r,E(s,u,m=>this.save({llm_profiles:m?{...c,[a]:m}:c})))});return i.length?l`<h3>${o("settings.speakers")}</h3>
<div class="grid">${i}</div>`:d}view(t){let{settings:e}=t,s=async a=>{await this.save({instructions:j(a)})&&this.toast(o("saved"))},i=l`<textarea
rows="4"
maxlength="1000"
.value=${e.instructions}
@change=${s}
></textarea>`;return l`${_(o("settings.safety"),[this.flag("read_only"),this.flag("ask_always")])}
${_(o("settings.phones"),this.phones(e))}
${_(o("settings.network"),[this.flag("local_only"),this.flag("lan_enabled"),e.lan_enabled?this.count("lan_port"):d])}
${_(o("settings.agents"),[this.flag("llm_api"),e.llm_api?[this.flag("llm_republish"),this.speakers(t)]:d])}
${_(o("settings.storage"),[this.flag("git_commits"),this.count("retention_days"),ke(o("settings.file_roots"),e.file_roots,[],a=>this.save({file_roots:a}),o("settings.file_roots_about"))])}
${_(o("settings.screenshots"),$("URL",V(e.screenshot_url,a=>this.save({screenshot_url:a}),"url"),o("settings.screenshots_about")))}
${_(o("settings.guidance"),[$(o("settings.instructions"),i,o("settings.instructions_about")),l`<h3>${o("notes.title")}</h3>
<steward-notes></steward-notes>`])}
${k(o("translation_notice"))}`}};kt=p([y("steward-settings")],kt);var Kt=n=>n.reduce((t,e)=>t+e,0);function Ms(n){let t=Kt(n.map(m=>m.calls)),e=Kt(n.map(m=>m.failed)),s=Kt(n.map(m=>m.ms*m.calls))/(t||1),i=m=>94/Math.max(1,...n.map(h=>h[m])),[a,r]=[i("calls"),i("ms")],u=100/n.length,c=n.map((m,h)=>{let v=(T,M)=>Ot`<rect class=${M} x="${(h+.1)*u}%" width="${.8*u}%"
y="${100-T*a}%" height="${T*a}%" rx="2"/>`,f=`${o("chart.calls")} ${m.calls}, ${X(m.ms)} ms`;return Ot`<g><title>${It(m.at)}: ${f}</title>
${v(m.calls,"calls")}${v(m.failed,"failed")}
<circle class="ms" cx="${(h+.5)*u}%" cy="${100-m.ms*r}%"
r=${m.calls?3.5:0} /></g>`}),g=(m,h,v)=>l`<div>
<small><i class=${m}></i>${h}</small><b>${v}</b>
</div>`;return l`<div class="figures">
${g("calls",o("chart.calls"),X(t))}
${g("failed",o("status.failed"),X(e))}
${g("ms",o("chart.latency"),`${X(s)} ms`)}
</div>
<svg class="chart" role="img" aria-label=${o("chart.title")}>${c}</svg>
<div class="axis">
${[n[0],n[n.length/2],n.at(-1)].map(m=>l`<small>${It(m.at)}</small>`)}
</div>`}var Se=50,In={changes:["applied","needs_restart","pending_approval","failed","denied","expired","void","outcome_unknown"],calls:["ok","failed"]},oe=class extends P{constructor(){super(...arguments);this.log="changes";this.filter={caller:"",status:"",text:"",offset:0};this.follows="everything"}async load(){return await $e(),Promise.all([b("calls/activity"),b(`${this.log}/list`,{...this.filter,limit:Se+1})])}narrow(e){return this.filter={...this.filter,offset:0,...e},this.refresh()}change(e){let{change_id:s}=e;return l`<li>
<button class="row" @click=${()=>e.status==="pending_approval"?_e(`approvals/${s}`):this.act(async()=>this.opened=await b("changes/get",{change_id:s}))}>
${H(e.is_edit?"file-edit-outline":"gesture-tap-button")}
<span class="grow">
${Me(e)}
<small
>${[Q(e.at),e.by,e.reason].filter(Boolean).join(" · ")}</small
>
</span>
${Ue(e)}
</button>
</li>`}call(e){return l`<li class="row">
<span class="grow">
${e.tool} <code class="line">${e.arguments}</code>
<small>${Q(e.at)} · ${e.name} · ${X(e.ms)} ms</small>
</span>
${q(e.outcome==="ok"?"success":"error",N("status",e.outcome))}
</li>`}filters(e){let{filter:s}=this,i=["",o("all")],a=["changes","calls"].map(c=>[c,o(`timeline.${c}`)]),r=In[this.log].map(c=>[c,N("status",c)]),u=c=>(this.log=c,this.narrow({status:""}));return l`<div class="grid tight">
${$(o("timeline.show"),E(a,this.log,u))}
${$(o("timeline.who"),E([i,...Object.entries(e)],s.caller,c=>this.narrow({caller:c})))}
${$(o("timeline.status"),E([i,...r],s.status,c=>this.narrow({status:c})))}
${$(o("timeline.search"),V(s.text,c=>this.narrow({text:c}),"search"))}
</div>`}details(e){let s=()=>{let i={tool:"ha_undo",arguments:{change_id:e.change_id}};this.undoing={...i,title:o("timeline.undo_title"),confirm:o("timeline.undo")},this.opened=void 0};return ee(Me(e),l`${Ue(e)} ${pt(e)}
${e.can_undo?l`<div class="actions">${A(o("timeline.undo"),s,"filled")}</div>`:d}`,()=>this.opened=void 0)}view([e,s]){let{offset:i}=this.filter,a=s.slice(0,Se).map(u=>"tool"in u?this.call(u):this.change(u)),r=l`<div class="actions">
${A(o("timeline.newer"),()=>this.narrow({offset:i-Se}),"",!i)}
${A(o("timeline.older"),()=>this.narrow({offset:i+Se}),"",s.length<=Se)}
</div>`;return l`${_(o("chart.title"),Ms(e.hours))}
${_(o(`timeline.${this.log}`),l`${this.filters(e.callers)}
${a.length?l`<ul>
${a}
</ul>`:W(o("timeline.none"))}
${i||s.length>Se?r:d}`)}
${this.opened?this.details(this.opened):d}
${this.undoing?yt(this.undoing,()=>this.undoing=void 0):d}`}};p([w()],oe.prototype,"log",2),p([w()],oe.prototype,"filter",2),p([w()],oe.prototype,"opened",2),p([w()],oe.prototype,"undoing",2),oe=p([y("steward-timeline")],oe);var Un=["none","read","control"],xt=class extends U{async load(){let[{sources:t},e]=await Promise.all([b("tool_sources/list"),b("settings/get")]);return{sources:t,settings:e}}source({id:t,name:e,error:s,tools:i},{tool_sources:a}){let r=a[t]??{access:"read",read_tools:[]},u=m=>this.save({tool_sources:{...a,[t]:{...r,...m}}}),c=Un.map(m=>[m,o(`sources.${m}`)]),g=i.filter(m=>!m.read_only).map(m=>z(m.title??m.name,m.description.slice(0,200),r.read_tools.includes(m.name),h=>u({read_tools:O(r.read_tools,m.name,h)})));return l`${$(e,E(c,r.access,m=>u({access:m})))}
${s?C("warning",s):d}
${g.length&&r.access!=="none"?l`<details>
<summary>${o("sources.harmless")}</summary>
${g}
</details>`:d}`}view({sources:t,settings:e}){return t.length?l`${k(o("sources.about"))} ${t.map(s=>this.source(s,e))}`:W(o("timeline.none"))}};xt=p([y("steward-sources")],xt);var Bs=(n,t)=>wt(t,"ask","tools",n),At=class extends U{async load(){let[t,e]=await Promise.all([b("tools/list"),b("settings/get")]);return{...t,settings:e}}ask(t,e){let s=this.data.settings.rules.filter(a=>!Bs(t,a)),i=s.findLastIndex(a=>a.decision==="deny")+1;return e&&s.splice(i,0,{decision:"ask",tools:[t]}),this.save({rules:s})}tool({name:t,title:e,description:s,plans:i,always_pinned:a},r){let u=r.disabled_tools.includes(t),c=(h,v,f,T=u)=>l`<label>
<small>${o(`tools.${h}`)}</small>
${He(`${o(`tools.${h}`)}: ${t}`,v,f,T)}
</label>`,g=(h,v)=>this.save({[h]:O(r[h],t,v)}),m=r.rules.some(h=>Bs(t,h));return l`<li class="row wrap">
<span class="grow" title=${s}
>${e}<small><code>${t}</code></small></span
>
<div class="switches">
${i?c("ask",m,h=>this.ask(t,h)):d}
${c("voice",!r.voiceless_tools.includes(t),h=>g("voiceless_tools",!h))}
${c("pinned",a||r.pinned_tools.includes(t),h=>g("pinned_tools",h),u||a)}
${c("enabled",!u,h=>g("disabled_tools",!h),!1)}
</div>
</li>`}view({tools:t,bytes:e,settings:s}){let i=r=>l`<div><small>${o(`tools.${r}`)}</small><b>${X(e[r]/1e3)} kB</b></div>`,a=r=>l`<ul>
${t.filter(u=>u.profile==="read"===r).map(u=>this.tool(u,s))}
</ul>`;return l`${_(o("tools.catalog"),l`<div class="figures">${i("full")}${i("compact")}</div>
${k(o("tools.about"))}`)}
${_(o("tools.writing"),a(!1))} ${_(o("tools.reading"),a(!0))}
${_(o("sources.title"),l`<steward-sources></steward-sources>`)}`}};At=p([y("steward-tools")],At);var Mn=Ee`
:host {
--ink: var(--primary-text-color);
--line: 1px solid var(--divider-color);
--wash: color-mix(in srgb, var(--ink) 5%, transparent);
--tone: var(--primary-color);
display: block;
min-height: 100%;
background: var(--primary-background-color);
color: var(--ink);
font: 14px/1.45 var(--ha-font-family-body, Roboto, sans-serif);
}
* {
box-sizing: border-box;
}
:focus-visible {
outline: 2px solid var(--primary-color);
outline-offset: 1px;
}
header {
position: sticky;
top: 0;
z-index: 2;
display: flex;
flex-wrap: wrap;
justify-content: space-between;
padding: 0 12px;
background: var(--app-header-background-color);
color: var(--app-header-text-color);
border-bottom: var(--app-header-border-bottom, var(--line));
}
.title {
display: flex;
align-items: center;
height: calc(var(--header-height, 56px) - 1px);
}
.title button {
color: inherit;
}
h1 {
margin: 0 12px;
font-size: 20px;
font-weight: 400;
}
nav {
display: flex;
overflow-x: auto;
scrollbar-width: none;
}
nav a {
display: flex;
align-items: center;
gap: 6px;
min-height: 44px;
padding: 0 16px;
border-bottom: 2px solid transparent;
color: inherit;
text-decoration: none;
white-space: nowrap;
outline-offset: -2px;
}
nav a[aria-current="page"] {
border-color: var(--primary-color);
font-weight: 500;
}
.count {
min-width: 20px;
padding: 0 6px;
border-radius: 10px;
text-align: center;
font-size: 12px;
line-height: 20px;
background: var(--accent-color);
color: #000;
}
main {
max-width: 880px;
margin: auto;
padding: 16px 16px 32px;
overflow-wrap: anywhere;
}
@media (max-width: 600px) {
main {
padding: 8px 8px 24px;
}
/* The fade says that there are more tabs. */
nav {
margin: 0 -12px;
padding-inline: 8px 20px;
mask: linear-gradient(90deg, transparent, #000 16px, #000 90%, transparent);
}
nav a {
padding: 0 11px;
}
}
`,Bn=Ee`
.success {
--tone: var(--success-color);
}
.info {
--tone: var(--info-color);
}
.warning {
--tone: var(--warning-color);
}
.error,
.danger {
--tone: var(--error-color);
}
.plain {
--tone: var(--secondary-text-color);
}
.card {
margin-bottom: 16px;
padding: 16px;
background: var(--ha-card-background, var(--card-background-color));
border: var(--ha-card-border-width, 1px) solid var(--ha-card-border-color, var(--divider-color));
border-radius: var(--ha-card-border-radius, 12px);
box-shadow: var(--ha-card-box-shadow, none);
}
.head {
display: flex;
align-items: center;
justify-content: space-between;
gap: 12px;
margin-bottom: 8px;
}
h2 {
margin: 0;
font-size: 20px;
font-weight: 400;
line-height: 1.3;
}
h3 {
margin: 16px 0 6px;
font-size: 14px;
font-weight: 500;
}
b {
font-weight: 500;
}
p {
margin: 8px 0;
}
.lead {
margin: 8px 0 0;
font-size: 16px;
}
small,
.hint,
.empty,
dt,
label > span:not(.grow) {
color: var(--secondary-text-color);
}
small,
.line {
display: block;
}
small,
.hint {
font-size: 13px;
}
.hint {
margin: 4px 0 8px;
}
.empty {
padding: 16px;
text-align: center;
}
.large {
padding: 64px 16px;
--mdc-icon-size: 64px;
}
.large h2 {
margin-top: 12px;
color: var(--ink);
}
ul {
margin: 0;
padding: 0;
list-style: none;
}
li + li,
ul + div.row {
border-top: var(--line);
}
.row {
display: flex;
align-items: center;
gap: 4px 12px;
min-height: 48px;
padding: 8px 0;
}
.row > ha-icon {
color: var(--state-icon-color);
}
.grow {
flex: 1;
min-width: 0;
}
ha-icon {
flex: none;
}
.grid {
display: grid;
grid-template-columns: repeat(auto-fit, minmax(max(220px, 40%), 1fr));
gap: 0 12px;
}
.grid > .field {
margin: 6px 0;
}
.tight {
grid-template-columns: repeat(auto-fit, minmax(max(120px, 20%), 1fr));
}
.actions {
display: flex;
flex-wrap: wrap;
justify-content: flex-end;
gap: 8px;
margin-top: 16px;
}
.actions + .hint {
margin: 8px 0 0;
text-align: end;
}
.badge,
.alert,
.reach {
background: color-mix(in srgb, var(--tone) 14%, transparent);
}
.badge {
display: inline-block;
flex: none;
padding: 1px 8px;
border-radius: 10px;
font-size: 12px;
font-weight: 500;
white-space: nowrap;
color: color-mix(in srgb, var(--tone) 45%, var(--ink));
}
.alert {
display: flex;
gap: 10px;
margin: 8px 0;
padding: 10px 12px;
border-radius: 8px;
}
.alert > .grow {
align-self: center;
}
main > .alert {
margin: 0 0 16px;
}
.reach {
--tone: var(--warning-color);
padding: 0 12px;
border-radius: 8px;
}
.alert > ha-icon,
.reach .row > ha-icon {
color: var(--tone);
}
.alert small,
.reach small {
color: inherit;
}
blockquote {
margin: 0;
padding: 2px 12px;
border-inline-start: 3px solid var(--divider-color);
white-space: pre-wrap;
}
dl {
display: grid;
grid-template-columns: auto 1fr;
align-items: baseline;
gap: 4px 16px;
margin: 12px 0;
}
dt {
white-space: nowrap;
}
dd {
margin: 0;
}
code,
pre,
textarea.mono {
font: 12.5px/1.5 var(--ha-font-family-code, monospace);
}
pre {
max-height: 420px;
margin: 12px 0;
padding: 10px 12px;
overflow: auto;
border-radius: 8px;
background: var(--wash);
white-space: pre-wrap;
}
pre div {
margin: 0 -12px;
padding: 0 12px;
}
.added {
background: color-mix(in srgb, var(--success-color) 20%, transparent);
}
.removed {
background: color-mix(in srgb, var(--error-color) 20%, transparent);
}
.place {
color: var(--secondary-text-color);
}
.object {
font-weight: 700;
}
.copyable {
display: flex;
align-items: flex-start;
gap: 4px;
}
.copyable pre {
flex: 1;
max-height: none;
margin: 0;
word-break: break-all;
}
.figures {
display: flex;
flex-wrap: wrap;
gap: 8px 32px;
margin: 8px 0;
}
.figures b {
font-size: 24px;
font-weight: 400;
}
.figures i {
display: inline-block;
width: 8px;
height: 8px;
margin-inline-end: 6px;
border-radius: 4px;
background: currentColor;
}
.calls {
color: var(--primary-color);
}
.failed {
color: var(--error-color);
}
.ms {
color: var(--accent-color);
}
.chart {
display: block;
width: 100%;
height: 80px;
overflow: visible;
border-bottom: var(--line);
}
.chart rect,
.chart circle {
fill: currentColor;
}
.axis {
margin-top: 4px;
display: flex;
justify-content: space-between;
}
.wrap {
flex-wrap: wrap;
}
.wrap > .grow {
flex-basis: 200px;
}
.switches {
display: flex;
margin-inline-start: auto;
}
.switches label {
display: grid;
justify-items: center;
gap: 2px;
min-width: 76px;
padding: 0 4px;
}
.switches small {
font-size: 12px;
}
`,Wn=Ee`
button,
input,
select,
textarea {
font: inherit;
color: inherit;
}
button,
.link {
color: color-mix(in srgb, var(--tone) 65%, var(--ink));
font-weight: 500;
}
button {
flex: none;
min-height: 40px;
padding: 0 16px;
border: 0;
border-radius: 20px;
background: none;
cursor: pointer;
}
button:hover {
background: color-mix(in srgb, var(--tone) 10%, transparent);
}
button.filled {
background: color-mix(in srgb, var(--tone) 78%, #000);
color: #fff;
}
button.filled:hover {
background: color-mix(in srgb, var(--tone) 65%, #000);
}
button.icon {
width: 40px;
padding: 0;
color: var(--secondary-text-color);
}
.row > .icon + .icon {
margin-inline-start: -12px;
}
button.row {
width: 100%;
padding: 8px 0;
border-radius: 0;
color: inherit;
font-weight: 400;
text-align: start;
}
:disabled {
opacity: 0.45;
pointer-events: none;
}
.field {
min-width: 0;
margin: 12px 0;
}
.field label > span {
display: block;
margin-bottom: 2px;
font-size: 12px;
}
input:not([type="checkbox"]),
select,
textarea {
width: 100%;
min-height: 42px;
padding: 8px 12px;
border: 0;
border-bottom: 1px solid var(--secondary-text-color);
border-radius: 4px 4px 0 0;
background: var(--wash);
outline: 0;
&:focus {
border-color: var(--primary-color);
box-shadow: 0 1px var(--primary-color);
}
}
textarea {
display: block;
resize: vertical;
}
option {
background: var(--card-background-color);
}
::placeholder {
color: var(--secondary-text-color);
}
[role="switch"] {
appearance: none;
flex: none;
width: 40px;
height: 22px;
margin: 0;
border-radius: 11px;
cursor: pointer;
background: radial-gradient(circle, #fff 7px, transparent 8px) left / 22px no-repeat
color-mix(in srgb, var(--ink) 38%, transparent);
transition: background 0.15s;
&:checked {
background-color: var(--primary-color);
background-position: right;
}
@media (forced-colors: active) {
appearance: auto;
}
}
label.row,
summary {
cursor: pointer;
}
summary {
padding: 10px 0;
font-weight: 500;
}
.chips {
display: flex;
flex-wrap: wrap;
gap: 6px;
}
.chip {
display: inline-flex;
align-items: center;
max-width: 100%;
min-height: 32px;
margin-top: 6px;
padding: 0 12px;
border: var(--line);
border-radius: 16px;
--mdc-icon-size: 18px;
}
.chip .icon {
width: 28px;
min-height: 28px;
margin-inline: 2px -10px;
}
dialog {
width: 640px;
max-width: calc(100vw - 16px);
padding: 16px 24px 24px;
border: 0;
border-radius: var(--ha-dialog-border-radius, 24px);
color: inherit;
background: var(--card-background-color);
&::backdrop {
background: rgb(0 0 0 / 45%);
}
@media (max-width: 600px) {
padding: 12px 16px 16px;
}
}
`,Ws=[Mn,Bn,Wn];var Vs=["connect","approvals","timeline","health","tools","policy","settings"],Vn=[...Vs,"authorize"],Gn=100,se=class extends G{constructor(){super(...arguments);this.narrow=!1;this.route={path:""};this.waiting=0;this.readOnly=!1;this.hear=()=>{this.settling??=window.setTimeout(()=>{this.settling=void 0,we(S.events,"news"),this.count()},Gn)}}set hass(e){let s=S.hass;S.hass=e,(s?.locale!==e.locale||s.language!==e.language)&&(_s(e),this.requestUpdate()),s?.dockedSidebar!==e.dockedSidebar&&this.requestUpdate()}connectedCallback(){super.connectedCallback(),this.subscription=S.hass.connection.subscribeMessage(this.hear,{type:"mcp_steward/subscribe"}),this.count()}disconnectedCallback(){super.disconnectedCallback(),this.subscription?.then(e=>e()).catch(()=>{})}async count(){let[e,s]=await Promise.allSettled([b("changes/waiting"),b("settings/get")]);this.waiting=e.status==="fulfilled"?e.value.length:0,this.readOnly=s.status==="fulfilled"&&s.value.read_only}updated(e){if(!e.has("route")||e.get("route")?.path===this.route.path)return;this.scrollIntoView(),this.renderRoot.querySelector("[aria-current=page]")?.scrollIntoView({inline:"center",block:"nearest"})}pageFor(e,s){let i=[e,s,S.hass.language].join("/");return this.page?.dataset.id!==i&&(this.page=Object.assign(document.createElement(`steward-${e}`),{subject:s}),this.page.dataset.id=i),this.page}render(){let[,e,s=""]=this.route.path.split("/"),i=Vn.find(c=>c===e)??"connect",a=this.narrow||S.hass.dockedSidebar==="always_hidden",r=l`<button
class="icon"
aria-label=${o("menu")}
@click=${()=>we(this,"hass-toggle-menu")}
>
${H("menu")}
</button>`,u=Vs.map(c=>l`<a href="${Ie}/${c}" aria-current=${c===i?"page":"false"}>
${o(`tab.${c}`)}
${c==="approvals"&&this.waiting?l`<b class="count">${this.waiting}</b>`:d}
</a>`);return l`<header>
<div class="title">
${a?r:d}
<h1>MCP Steward</h1>
</div>
<nav aria-label="MCP Steward">${u}</nav>
</header>
<main>
${this.readOnly?C("warning",o("read_only_now")):d}
${this.pageFor(i,s)}
</main>`}};se.styles=Ws,p([x({type:Boolean})],se.prototype,"narrow",2),p([x({attribute:!1})],se.prototype,"route",2),p([w()],se.prototype,"waiting",2),p([w()],se.prototype,"readOnly",2),se=p([y("mcp-steward-panel")],se);export{se as StewardPanel};
/*! Bundled license information:

@lit/reactive-element/css-tag.js:
  (**
   * @license
   * Copyright 2019 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

@lit/reactive-element/reactive-element.js:
lit-html/lit-html.js:
lit-element/lit-element.js:
@lit/reactive-element/decorators/custom-element.js:
@lit/reactive-element/decorators/property.js:
@lit/reactive-element/decorators/state.js:
@lit/reactive-element/decorators/event-options.js:
@lit/reactive-element/decorators/base.js:
@lit/reactive-element/decorators/query.js:
@lit/reactive-element/decorators/query-all.js:
@lit/reactive-element/decorators/query-async.js:
@lit/reactive-element/decorators/query-assigned-nodes.js:
lit-html/directive.js:
lit-html/directives/repeat.js:
lit-html/async-directive.js:
  (**
   * @license
   * Copyright 2017 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/is-server.js:
  (**
   * @license
   * Copyright 2022 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

@lit/reactive-element/decorators/query-assigned-elements.js:
  (**
   * @license
   * Copyright 2021 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/directive-helpers.js:
lit-html/directives/live.js:
lit-html/directives/ref.js:
  (**
   * @license
   * Copyright 2020 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
